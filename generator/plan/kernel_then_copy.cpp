#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {

Attempt kernel_then_copy(Planner& planner, const Problem& problem) {
  if (lines_are_independent(problem) || problem.filter) return {};
  const auto [first, rest] = divide_axes(problem, problem.axes.size(), Intermediate::in_scratch);
  Attempt start = planner.one_kernel(first);
  if (!start) return {};
  return joined(std::move(start), planner.one_kernel(rest), problem);
}

}  // namespace fftsmith
