// One pass for a line or plane that outgrows a work-group's local memory, but not a cluster's.

#include <algorithm>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {

Attempt in_cluster(Planner& planner, const Problem& problem) {
  if (planner.profile().max_cluster_size == 1 || problem.axes.empty() || problem.resolved > 1 ||
      std::ranges::any_of(problem.loops, &Dim::slice_rank) || !may_fuse(planner, problem))
    return {};
  constexpr Intermediate where = Intermediate::on_chip;
  Attempt best;
  for (std::size_t count = 1; count < problem.axes.size(); ++count) {
    auto [first, rest] = divide_axes(problem, count, where);
    keep_better(best, fuse_in_cluster(planner, problem, {std::move(first), std::move(rest)}));
  }
  if (problem.axes.size() > 1) return best;
  for (const Int length : column_lengths(planner, problem.precision, problem.axes.front().length)) {
    keep_better(best, fuse_in_cluster(planner, problem,
                                      problem.filter ? convolution_parts(problem, length, where)
                                                     : split_parts(problem, length, where)));
  }
  return best;
}

}  // namespace fftsmith
