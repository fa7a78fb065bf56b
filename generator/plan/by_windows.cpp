#include <algorithm>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {

Attempt by_windows(Planner& planner, const Problem& problem) {
  // A window becomes a link, and only the first axis of a kernel can have links.
  const auto next = std::find_if(problem.axes.begin() + 1, problem.axes.end(),
                                 [](const Dim& axis) { return axis.window != Window{}; });
  const std::size_t rank = problem.axes.size();
  std::size_t count =
      problem.axes.front().window.out > 0 ? 1 : as_size(next - problem.axes.begin());
  Attempt best;
  if (count == rank) {
    best = planner.solve(with_window_linked(problem));
    if (rank == 1) return best;
    count = 1;
  }
  const auto [first, rest] = divide_axes(problem, count, intermediate_between_axes(problem, count));
  keep_better(best, joined(planner.solve(first), planner.solve(rest), problem.mirrored));
  return best;
}

}  // namespace fftsmith
