#include <algorithm>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

/// Beyond this many axes the search gives way to taking as many as fit.
constexpr std::size_t most_axes_searched = 4;

Attempt one_launch(Planner& planner, const Problem& problem) {
  Attempt kernel = planner.one_kernel(problem);
  // Not in a cluster: two kernels that share an axis take as many passes, and less time.
  return kernel ? kernel : in_slices(planner, problem);
}

/// Two kernels that share the axis at `index`, where whole axes would need three or starve memory.
Attempt sharing_an_axis(Planner& planner, const Problem& problem, std::size_t index) {
  const std::vector<Int> lengths = lengths_of(problem.axes);
  const Int before = product({lengths.begin(), lengths.begin() + static_cast<Int>(index)});
  const Int total = product(lengths);
  const Int threshold = split_threshold(problem.precision, planner.profile());
  Attempt best;
  for (const Int factor : divisors(lengths[index])) {
    const Int first_elements = before * factor;
    if (factor == 1 || factor == lengths[index] || total / first_elements > threshold) continue;
    const bool needs_slices = first_elements > threshold * (problem.real ? 2 : 1);
    // Only long real rows have no other way: their spectra's columns don't divide into strips.
    if (needs_slices && (!problem.real || index != 1 || !planner.may_share_launches())) break;
    const auto [first, rest] =
        divide_within_axis(problem, index, factor, intermediate_within_axis(problem));
    if (Attempt start = needs_slices ? in_slices(planner, first) : planner.one_kernel(first)) {
      keep_better(best, joined(std::move(start), planner.one_kernel(rest), problem));
    }
  }
  return best;
}

}  // namespace

Attempt by_axes(Planner& planner, const Problem& problem) {
  const std::size_t rank = problem.axes.size();
  Attempt best;
  for (std::size_t count = std::min(rank - 1, most_axes_in_a_kernel); count > 0; --count) {
    const auto [first, rest] =
        divide_axes(problem, count, intermediate_between_axes(problem, count));
    if (Attempt start = count == 1 ? planner.solve(first) : one_launch(planner, first)) {
      keep_better(best, joined(std::move(start), planner.solve(rest), problem));
      if (rank > most_axes_searched) return best;
    }
  }

  const bool is_lean = best && best->sweeps() <= 2 && !best->has_clusters() &&
                       std::ranges::none_of(best->steps, [&](const Step& step) {
                         return starves_memory(planner, {.steps = {step}});
                       });
  if (is_lean || rank > most_axes_in_a_kernel) return best;
  for (std::size_t index = problem.real ? 1 : 0; index < rank; ++index) {
    keep_better(best, sharing_an_axis(planner, problem, index));
  }
  return best;
}

}  // namespace fftsmith
