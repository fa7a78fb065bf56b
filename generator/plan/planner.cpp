#include "generator/plan/planner.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "generator/plan/choices.hpp"
#include "generator/plan/general.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

DeviceProfile within_general_tile(DeviceProfile profile, const GeneralBuild& build) {
  profile.max_kernel_length = std::min(profile.max_kernel_length, build.elements);
  return profile;
}

}  // namespace

Planner::Planner(DeviceProfile profile, Int scratch_cap)
    : model_(std::move(profile)),
      scratch_cap_(std::min(scratch_cap, model_.profile().max_buffer_bytes)) {}

Planner::Planner(DeviceProfile profile, Int scratch_cap, const GeneralBuild& general)
    : Planner(within_general_tile(std::move(profile), general), scratch_cap) {
  general_ = general;
}

Attempt Planner::one_kernel(const Problem& problem) {
  Attempt best = one_body(problem);
  if (problem.axes.size() > 1) keep_better(best, fill_lanes(*this, problem));
  return best;
}

Attempt Planner::one_body(Problem problem) {
  if (passes_cap(problem)) return {};
  if (problem.axes.empty()) problem.axes.emplace_back();
  problem = with_tidy_loops(std::move(problem));
  if (!lines_are_independent(problem)) return {};

  const KernelShape shape = shape_of(problem);
  if (!admits(shape)) return {};
  if (general_) return general_kernel(*this, *general_, std::move(problem), shape);
  const KernelShape key = coarse_shape(shape);
  const auto [known, is_new] = choices_.try_emplace(key);
  if (is_new) known->second = cheapest_choice(key, model_);
  const std::optional<KernelChoice>& found = known->second;
  if (!found) return {};

  const KernelChoice& choice = *found;
  Solution solution{.cycles = model_.cycles(shape, choice),
                    .scratch_bytes = problem.scratch_in_use};
  solution.steps.emplace_back(FftKernel{std::move(problem), choice});
  return solution;
}

Attempt Planner::solve(const Problem& problem) {
  if (passes_cap(problem)) return {};
  if (problem.has_unlinked_axes()) return by_extents(*this, problem);
  Attempt best = solve_without_slices(problem);
  if (!best || best->sweeps() > 1 || starves_memory(*this, *best))
    keep_better(best, in_slices(*this, problem));
  // Where a cluster holds Bluestein's convolution, it may hold a plain split as well.
  if (!best || best->sweeps() > 1 || best->has_clusters())
    keep_faster(best, in_cluster(*this, problem));
  return best;
}

Attempt Planner::solve_without_slices(const Problem& problem) {
  Attempt best = one_kernel(problem);
  if (!best) best = kernel_then_copy(*this, problem);
  if (problem.axes.empty()) return best;
  if (problem.axes.size() > 1) {
    keep_better(best, by_axes(*this, problem));
    return best;
  }

  if (!is_smooth(problem.axes.front().length)) {
    keep_better(best, bluestein(*this, problem));
    if (general_) return best;
  }
  // A line that fits on chip is split only if it is strided and leaves no room for its neighbours.
  if (!best || best->steps.size() > 1 || starves_memory(*this, *best))
    keep_better(best, split(*this, problem));
  keep_better(best, fill_lanes(*this, problem));
  if (!best && is_smooth(problem.axes.front().length)) best = bluestein(*this, problem);
  if (!best) best = split_in_place(*this, problem);
  return best;
}

Attempt Planner::solve_freely(const Problem& problem) {
  auto test = std::exchange(admits_, {});
  Attempt best = solve(problem);
  admits_ = std::move(test);
  return best;
}

Attempt Planner::without_fusing(const std::function<Attempt()>& solver) {
  auto test = std::move(admits_);
  admits_ = [&](const KernelShape& shape) { return !shape.is_fused() && (!test || test(shape)); };
  Attempt best = solver();
  admits_ = std::move(test);
  return best;
}

Int scratch_cap_of(const Options& options) {
  const std::size_t no_cap = as_size(std::numeric_limits<Int>::max());
  return static_cast<Int>(std::min(options.max_scratch_bytes.value_or(no_cap), no_cap));
}

Int coarse_count(Int count) {
  if (count <= 16) return count;
  return floor_power_of_two(std::min(count, Int{1} << 24));
}

KernelShape coarse_shape(KernelShape shape) {
  shape.lines = coarse_count(shape.lines);
  for (Access* access : {&shape.in, &shape.out}) {
    if (access->pattern == Access::Pattern::across)
      access->run = coarse_count(std::min<Int>(access->run, 256));
  }
  return shape;
}

void keep_faster(Attempt& best, Attempt other) {
  if (other && (!best || other->cycles < best->cycles)) best = std::move(other);
}

void keep_better(Attempt& best, Attempt other) {
  if (!other) return;
  if (best) {
    const Int old_scratch = best->scratch_for(1);
    const Int new_scratch = other->scratch_for(1);
    const double scratch_worth = old_scratch == 0 || new_scratch == 0 ? scratch_handicap : 1.03;
    double handicap = 1;
    if (new_scratch * 2 < old_scratch) handicap = 1 / scratch_worth;
    if (old_scratch * 2 < new_scratch) handicap = scratch_worth;
    if (other->cycles * handicap >= best->cycles) return;
  }
  best = std::move(other);
}

Attempt joined(Attempt first, Attempt second) {
  if (!first || !second) return {};
  std::ranges::move(second->steps, std::back_inserter(first->steps));
  first->cycles += second->cycles;
  first->scratch_bytes = std::max(first->scratch_bytes, second->scratch_bytes);
  return first;
}

Attempt joined(Attempt first, Attempt rest, const Problem& whole) {
  std::vector<Attempt*> parts{&first, &rest};
  to_running_order(parts, whole);
  return joined(std::move(*parts[0]), std::move(*parts[1]));
}

}  // namespace fftsmith
