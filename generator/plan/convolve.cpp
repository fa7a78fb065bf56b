#include <algorithm>
#include <bit>

#include "generator/kernel/workload.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

std::vector<Int> lengths_of_columns(const Planner& planner, const Problem& problem) {
  const Int length = problem.axes.front().length;
  std::vector<Int> lengths = column_lengths(planner, problem.precision, length);
  // Rows are contiguous and need no neighbours, so they may take a larger share.
  for (const Int wanted : {64, 128, 256}) {
    if (length % wanted == 0 && !lengths.empty() && wanted < std::ranges::min(lengths))
      lengths.push_back(wanted);
  }
  return lengths;
}

}  // namespace

std::vector<Int> convolution_lengths(Int least, std::size_t count) {
  const auto power_of_two = static_cast<Int>(std::bit_ceil(as_size(least)));
  std::vector<Int> lengths = smooth_numbers(least, power_of_two - 1, {2, 3, 5, 7});
  // Odd factors cost more than their operations show, in uneven passes and bank conflicts.
  std::ranges::stable_sort(lengths, {}, [](Int n) {
    const Int odd_part = n >> std::countr_zero(as_size(n));
    return as_real(n) * (butterfly_operations(n) + butterfly_operations(odd_part) / 2 + 20);
  });
  lengths.resize(std::min(lengths.size(), count));
  lengths.push_back(power_of_two);
  return lengths;
}

// A convolution needs no order in its spectrum, so its rows stay where the columns put them, and
// one kernel does the last forward pass, the product and the first inverse pass.
Attempt convolve(Planner& planner, const Problem& problem) {
  Attempt best = planner.one_kernel(problem);
  if (!best || starves_memory(planner, *best)) {
    const bool works_in_out =
        problem.out.holds_intermediates() &&
        (!problem.in.shares_memory_with(problem.out) || has_one_layout(problem));
    for (const Int length : lengths_of_columns(planner, problem)) {
      const std::vector<Problem> parts = convolution_parts(
          problem, length, works_in_out ? Intermediate::at_out : Intermediate::in_scratch);
      if (Attempt start = planner.one_kernel(parts[0])) {
        start = joined(std::move(start), convolve(planner, parts[1]));
        keep_better(best, joined(std::move(start), planner.one_kernel(parts[2])));
      }
    }
  }
  if (!best || best->sweeps() > 1) keep_better(best, in_cluster(planner, problem));
  keep_better(best, fill_lanes(planner, problem));
  return best;
}

}  // namespace fftsmith
