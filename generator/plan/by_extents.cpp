#include <algorithm>

#include "generator/model/axis_links.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

bool upsets_callback(const Problem& problem) {
  return loaded(problem).side.callback != nullptr && loads_twice(problem);
}

/// Whether an axis's links have complex factors on the side that is stored, or on the other. A real
/// transform could not take those on its real side.
bool turns_reals(Kind kind, bool stores) {
  if (kind == Kind::complex) return false;
  return stores ? offset_of(kind) > 0 || is_sine(kind) : offset_of(inverse_of(kind)) == 1;
}

/// Whether one DFT over all axes can lie between their links.
bool may_link_together(const Problem& problem) {
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    if (joins_nyquist_terms(problem, axis) ||
        (problem.real && turns_reals(problem.axes[axis].kind, problem.mirrored)))
      return false;
  }
  return !upsets_callback(problem);
}

/// Stores both Nyquist terms in scratch, for a copy that adds them as it loads.
Attempt joining_in_a_copy(Planner& planner, Problem problem) {
  const Extent wanted = problem.axes.front().extent.out;
  const Extent wider{.count = wanted.count + 1, .modes = wanted.modes + 1};
  problem.axes.front().extent.out = wider;
  auto [first, copy] = divide_axes(problem, 1, Intermediate::in_scratch);
  copy.axes = {copy.loops.front()};
  copy.loops.erase(copy.loops.begin());
  copy.axes.front().length = wanted.count;
  copy.axes.front().extent = {wider, {.is_centred = wanted.is_centred}};
  return joined(planner.solve(first), planner.solve(as_copy(copy)));
}

Attempt one_axis(Planner& planner, const Problem& problem) {
  if (problem.real || may_link_together(problem)) return planner.solve(with_axes_linked(problem));
  const Problem onwards = problem.mirrored ? mirror(problem) : problem;
  if (upsets_callback(problem)) {
    const auto [copy, rest] = divide_axes(onwards, 0, Intermediate::in_scratch);
    return joined(planner.solve(copy), planner.solve(rest));
  }
  Attempt best = planner.one_kernel(with_axes_linked(problem));
  keep_better(best, joining_in_a_copy(planner, onwards));
  return best;
}

}  // namespace

Attempt by_extents(Planner& planner, const Problem& problem) {
  const std::size_t rank = problem.axes.size();
  if (rank == 1) return one_axis(planner, problem);
  const auto next =
      std::find_if(problem.axes.begin() + 1, problem.axes.end(), std::mem_fn(&Dim::is_unlinked));
  // The axes that can go together without transforming lines of zeros, or keeping unwanted ones.
  const Dim& leading = problem.axes.front();
  const std::size_t count = leading.extent.out.count > 0 || leading.kind != Kind::complex
                                ? 1
                                : as_size(next - problem.axes.begin());
  // As links, extents allow whatever the plain transform does.
  Attempt best;
  if (may_link_together(problem) &&
      (count == rank || (rank <= most_axes_in_a_kernel && sides_nest(problem))))
    best = planner.solve(with_axes_linked(problem));
  if (!upsets_callback(problem))
    keep_better(best, fused(planner, problem, Format::interleaved, with_axes_linked));

  const std::size_t least = count == rank ? 1 : count;
  const bool searches = rank <= most_axes_in_a_kernel;
  const std::size_t most = std::max(least, std::min(rank - 1, most_axes_in_a_kernel));
  for (std::size_t i = 0; i <= most - least; ++i) {
    // With many axes, the first kernel takes as many as fit.
    const std::size_t first_axes = searches ? least + i : most - i;
    const auto [first, rest] =
        divide_axes(problem, first_axes, intermediate_between_axes(problem, first_axes));
    Attempt start = planner.solve(first);
    if (!searches && first_axes > least && (!start || start->sweeps() > 1)) continue;
    keep_better(best, joined(std::move(start), planner.solve(rest), problem));
    if (!searches) break;
  }
  return best;
}

}  // namespace fftsmith
