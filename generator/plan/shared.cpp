// Puts consecutive steps into one launch. That saves launches, and where the data outgrow the cache
// it saves sweeps of memory.

#include <algorithm>
#include <cmath>
#include <map>

#include "generator/plan/division.hpp"
#include "generator/plan/shared_choices.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// More steps seldom agree on a group size, and take long to compile together.
constexpr std::size_t most_parts = 4;

/// Sizes that follow from that of the cache.
struct Reach {
  explicit Reach(const DeviceProfile& profile) : cache(profile.cache_bytes) {}

  Int cache;
  Int largest_slice = cache / 3;
  /// A larger slice does not last there until the next step has read it.
  Int cached_slice = cache / 5;
  /// Large enough to fill many groups, and small enough for a fine lag.
  Int ample_slice = cache / 48;
  /// By then, the step before has mostly ended.
  Int lag = cache / 8;
  /// What the groups in flight cover beyond the lag.
  Int in_flight = cache / 5;
};

Int line_bytes(const Problem& problem) {
  return product(lengths_of(problem.axes)) * complex_bytes(problem.precision) /
         (problem.real ? 2 : 1);
}

/// A callback may read anywhere in a buffer that later slices are stored in.
bool has_callback_in_place(const Problem& problem) {
  return problem.in.shares_memory_with(problem.out) &&
         (problem.in.callback != nullptr || problem.out.callback != nullptr);
}

/// The step from one slice to the next on a side.
Int slice_stride(const Port& port, Int slice_lines) {
  Int inner = 1;
  for (const Dim& loop : port.problem.loops) {
    if (loop.is_batch() || inner * loop.length > slice_lines)
      return port.side.stride_of(port.pitch(loop)) * (slice_lines / inner);
    inner *= loop.length;
  }
  return 0;
}

/// Lays out the scratch from `start` on afresh, with room for the slices in flight. Returns its
/// bytes for each member, or `start` if the launch has no scratch of its own.
Int make_rings(SharedLaunch& launch, Int start, Int end) {
  std::map<Int, Int> new_offsets;
  Int next = start;
  for (FftKernel& part : launch.parts) {
    for (const bool stores : {false, true}) {
      const Port port(part.problem, stores);
      Side& side = port.is_in ? part.problem.in : part.problem.out;
      if (side.buffer != Buffer::scratch || side.byte_offset < start) continue;
      side.group_elements = slice_stride(port, launch.lines_in_slice(part));
      side.slots = launch.slots;
      if (launch.slices == 1) {
        next = end;
        continue;
      }
      const auto [offset, is_new] =
          new_offsets.try_emplace(side.byte_offset, round_up(next, scratch_alignment));
      side.byte_offset = offset->second;
      if (is_new) {
        next = side.byte_offset + std::min(launch.slots, launch.slices) * side.group_elements *
                                      side.element_bytes(part.problem.precision);
      }
    }
  }
  return next;
}

/// What the steps pass on costs less than memory, as far as it lasts in the cache. A ring takes
/// room there beside the input and the output.
void price_cached_sides(SharedLaunch& launch, Int slice_bytes, bool has_ring,
                        const DeviceProfile& profile) {
  constexpr double lost_to_ring = 0.4;
  const double lost =
      as_real(slice_bytes) / as_real(Reach(profile).largest_slice) + (has_ring ? lost_to_ring : 0);
  const double dearness = std::lerp(profile.cache_dearness, 1.0, std::min(lost, 1.0));
  for (FftKernel& part : launch.parts) {
    Problem& own = part.problem;
    if (&part != &launch.parts.front()) (own.mirrored ? own.out : own.in).dearness = dearness;
    if (&part != &launch.parts.back()) (own.mirrored ? own.in : own.out).dearness = dearness;
  }
}

/// Each of the solution's members has so many slices, which its steps' outermost loops count.
Attempt shared(const Planner& planner, const Problem& problem, Solution solution, Int slices) {
  const Reach reach(planner.profile());
  SharedLaunch launch{.parts = {}, .slices = slices};
  Int slice_bytes = 1;
  for (Step& step : solution.steps) {
    auto* kernel = std::get_if<FftKernel>(&step);
    if (kernel == nullptr ||
        (kernel->problem.has_batch() && !kernel->problem.loops.back().is_batch()))
      return {};
    slice_bytes =
        std::max(slice_bytes, launch.lines_in_slice(*kernel) * line_bytes(kernel->problem));
    launch.parts.push_back(std::move(*kernel));
  }
  const Int steps = std::ssize(launch.parts);
  if (steps < 2 || launch.parts.size() > most_parts || slice_bytes > reach.largest_slice) return {};

  const Int all_slices =
      launch.parts.front().problem.lines() / launch.lines_in_slice(launch.parts.front());
  // Each slice is a wait, which is long on a busy CPU, so only the cache makes up for several.
  if (all_slices > 1 && (planner.profile().cache_dearness >= 1 || has_callback_in_place(problem)))
    return {};
  // Slices that all fit the cache would stay there between launches too.
  const bool has_ring = solution.scratch_bytes > problem.scratch_in_use;
  // A convolution's slice has to last for a further step, and beside a spectrum as large.
  const bool convolves = std::ranges::any_of(
      launch.parts, [](const FftKernel& part) { return part.problem.has_users_filter(); });
  const Int cached_bytes = slice_bytes * (convolves ? 3 : 1);
  if (cached_bytes <= reach.cached_slice && !planner.profile().caches(all_slices * slice_bytes))
    price_cached_sides(launch, cached_bytes, has_ring, planner.profile());

  // Every slice in flight needs a slot, or a group could wait for one that has not started.
  launch.lag = std::min(
      {ceil_div(reach.lag, slice_bytes), all_slices - 1, SharedLaunch::most_slots / (2 * steps)});
  if (has_ring) {
    launch.slots = std::min((steps - 1) * launch.lag + ceil_div(reach.in_flight, slice_bytes),
                            SharedLaunch::most_slots);
    solution.scratch_bytes = make_rings(launch, problem.scratch_in_use, solution.scratch_bytes);
    if (slices == 1) solution.most_members_in_scratch = launch.slots;
  }

  std::optional<PricedLaunch> best = shared_choices(launch, planner.model());
  if (!best) return {};
  solution.steps = {std::move(best->launch)};
  solution.cycles = best->cycles;
  return solution;
}

/// The lines of a loop that make a slice: for columns a wide strip, and otherwise as few as will
/// do. Returns 0 if only strips would fit that waste much of each memory transaction.
Int lines_for_slice(const Problem& problem, const Dim& loop, const Reach& reach) {
  constexpr Int wide_strip_bytes = 256;
  const bool has_columns = problem.in.distance(loop.in) == 1 || problem.out.distance(loop.out) == 1;
  const Int wide_strip = has_columns ? wide_strip_bytes / complex_bytes(problem.precision) : 1;
  const Int bytes = line_bytes(problem);
  const Int wanted = std::max(reach.ample_slice / bytes, wide_strip);
  Int lines = 1;
  for (const Int divisor : divisors(loop.length_for(1))) {
    if (divisor <= wanted && divisor * bytes <= reach.cached_slice)
      lines = std::max(lines, divisor);
  }
  return 2 * lines >= wide_strip ? lines : 0;
}

}  // namespace

Attempt or_in_one_launch(Planner& planner, const Problem& problem,
                         const std::function<Attempt()>& solver) {
  Attempt best = solver();
  if (!best || (best->steps.size() < 2 && !best->has_clusters())) return best;
  // Small steps wait for the host to enqueue the next.
  best->cycles =
      std::max(best->cycles, as_real(std::ssize(best->steps)) * planner.profile().enqueue_cycles);
  if (!planner.may_share_launches() || problem.members > 1) return best;

  const bool fuses = std::ranges::any_of(
      best->steps, [](const Step& step) { return std::holds_alternative<FusedKernel>(step); });
  if (const Attempt plain = fuses ? planner.without_fusing(solver) : best)
    (best->has_clusters() ? keep_faster : keep_better)(best, shared(planner, problem, *plain, 1));
  return best;
}

Attempt in_slices(Planner& planner, const Problem& whole) {
  const Reach reach(planner.profile());
  if (!planner.may_share_launches() || whole.members > 1 || whole.axes.empty() || whole.filter ||
      whole.has_unlinked_axes() ||
      whole.member_lines() * line_bytes(whole) <= reach.largest_slice ||
      line_bytes(whole) > reach.cached_slice || !lines_are_independent(whole) ||
      std::ranges::any_of(whole.loops, &Dim::slice_rank))
    return {};

  Problem problem = with_tidy_loops(whole);
  std::vector<Dim>& loops = problem.loops;
  if (problem.has_batch() && !loops.back().is_batch()) return {};
  const Int lines = lines_for_slice(problem, loops.front(), reach);
  if (lines == 0) return {};
  Dim within = loops.front();
  within.length = lines;
  within.per_member = 0;
  Dim& across = loops.front();
  across = {.length = across.length / lines,
            .in = across.in * lines,
            .out = across.out * lines,
            .frequency = across.frequency * lines,
            .per_member = across.per_member / lines};
  for (std::size_t i = 0; i < loops.size(); ++i) loops[i].slice_rank = static_cast<int>(i) + 1;
  loops.insert(loops.begin(), within);

  const Attempt steps = problem.axes.size() > 1                  ? by_axes(planner, problem)
                        : is_smooth(problem.axes.front().length) ? split(planner, problem)
                                                                 : bluestein(planner, problem);
  return steps ? shared(planner, problem, *steps, problem.member_lines() / lines) : Attempt{};
}

}  // namespace fftsmith
