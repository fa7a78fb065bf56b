#include <algorithm>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {

Attempt by_windows(Planner& planner, const Problem& problem) {
  const std::size_t rank = problem.axes.size();
  const auto next = std::find_if(problem.axes.begin() + 1, problem.axes.end(),
                                 [](const Dim& axis) { return axis.window != Window{}; });
  // The axes that can go together without transforming lines of zeros, or keeping unwanted ones.
  const std::size_t count =
      problem.axes.front().window.out > 0 ? 1 : as_size(next - problem.axes.begin());
  // As links, windows allow whatever the plain transform does.
  Attempt best;
  if (count == rank || (rank <= most_axes_in_a_kernel && sides_nest(problem)))
    best = planner.solve(with_windows_linked(problem));
  if (rank == 1) return best;

  keep_better(best, fused(planner, problem, Format::interleaved, with_windows_linked));
  const std::size_t least = count == rank ? 1 : count;
  const std::size_t most = rank <= most_axes_in_a_kernel ? rank - 1 : least;
  for (std::size_t first_axes = least; first_axes <= most; ++first_axes) {
    const auto [first, rest] =
        divide_axes(problem, first_axes, intermediate_between_axes(problem, first_axes));
    keep_better(best, joined(planner.solve(first), planner.solve(rest), problem));
  }
  return best;
}

}  // namespace fftsmith
