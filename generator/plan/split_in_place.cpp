#include <algorithm>
#include <bit>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

/// The largest s such that s * s divides n.
Int square_root_part(Int n) {
  const std::vector<Int> primes = prime_factors(n);
  Int root = 1;
  for (std::size_t i = 0; i + 1 < primes.size(); ++i) {
    if (primes[i] == primes[i + 1]) root *= primes[i++];
  }
  return root;
}

/// A permutation of elements `stride` apart. If the lines of a loop lie closer than that, a group
/// takes several of them.
Permutation permutation_over(const Problem& problem, std::vector<Dim> loops, Int stride,
                             const DeviceProfile& profile) {
  for (Dim& loop : loops) loop.frequency = 0;
  const Side memory = problem.in.plain();
  Permutation base{.problem = with_tidy_loops({.loops = std::move(loops),
                                               .in = memory,
                                               .out = memory,
                                               .precision = problem.precision,
                                               .members = problem.members}),
                   .stride = stride,
                   .group_size = std::min(profile.max_group_size,
                                          schedulers_for(profile).front()->movement().group_size)};
  const std::vector<Dim>& tidy = base.problem.loops;
  if (!tidy.empty() && std::abs(tidy.front().in.stride) < std::abs(stride)) {
    base.depth = static_cast<Int>(std::bit_floor(as_size(std::min<Int>(tidy.front().length, 16))));
  }
  return base;
}

std::optional<SquareTranspose> square_transpose(const Permutation& base, Int side,
                                                const DeviceProfile& profile) {
  SquareTranspose step{base, side, 32};
  const auto bytes = [&] {
    return 2 * step.tile * (step.tile + 1) * step.depth * complex_bytes(base.problem.precision);
  };
  const Int budget = std::min(profile.local_bytes, 20 * kibibyte);
  while (step.tile > 1 && (bytes() > budget || step.tile / 2 >= side)) step.tile /= 2;
  while (step.depth > 1 && bytes() > budget) step.depth /= 2;
  step.group_size = std::min(step.group_size, step.tile * step.tile * step.depth);
  return bytes() <= budget ? std::optional(step) : std::nullopt;
}

/// Columns are independent, so a long row is shared among groups and a short one sizes the group.
LineSwap line_swap(const Permutation& base, Int rows, Int columns, const DeviceProfile& profile) {
  LineSwap step{base, rows, columns};
  // A lone work-item carries a whole strip; others, an element each.
  const Int most = std::max<Int>(
      (base.group_size == 1 ? 256 : std::min<Int>(base.group_size, 128)) / base.depth, 1);
  step.columns_per_group = ceil_div(columns, ceil_div(columns, most));
  step.group_size =
      std::min(base.group_size, round_up(step.columns_per_group * base.depth, profile.warp_size));
  return step;
}

}  // namespace

Attempt split_in_place(Planner& planner, const Problem& problem) {
  if (problem.real || problem.filter || !problem.in.holds_intermediates() ||
      !problem.out.holds_intermediates()) {
    return {};
  }
  if (problem.mirrored) {
    return problem.resolved == 1 ? split_in_place(planner, mirror(problem)) : Attempt{};
  }
  const Dim axis = problem.axes.front();
  const Int side = square_root_part(axis.length);
  if (side == 1 || !has_one_layout(problem) || !problem.in.shares_memory_with(problem.out))
    return {};

  // The data is a wide matrix of `side` rows, or `squares` square ones side by side.
  const auto [columns, rows] = divide_within_axis(problem, 0, side, Intermediate::at_in);
  Attempt transforms = joined(planner.solve(columns), planner.solve(without_reordering(rows)));
  if (!transforms) return {};

  const DeviceProfile& profile = planner.profile();
  const Int squares = axis.length / side / side;
  const Int stride = axis.in.stride;
  const double each = planner.model().copy_cycles(2 * problem.lines() * axis.length *
                                                  complex_bytes(problem.precision));
  if (squares > 1) {
    const Permutation base = permutation_over(problem, problem.loops, stride, profile);
    transforms->steps.emplace_back(line_swap(base, squares * side, side, profile));
    transforms->cycles += each;
  }
  std::vector<Dim> loops = problem.loops;
  loops.push_back({squares, axis.in * (side * side), axis.in * (side * side)});
  const auto transpose =
      square_transpose(permutation_over(problem, loops, stride, profile), side, profile);
  if (!transpose) return {};
  transforms->steps.emplace_back(*transpose);
  transforms->cycles += each;
  return transforms;
}

}  // namespace fftsmith
