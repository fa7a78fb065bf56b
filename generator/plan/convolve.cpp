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

/// The columns of a divided axis, meeting one of the whole problem's sides.
Problem columns_at(Problem columns, const Problem& whole, const Side& side, Pitch Dim::*pitch) {
  const Pitch along = whole.axes.front().*pitch;
  columns.in = side;
  columns.filter.reset();
  columns.axes.front().in = along * columns.loops.front().length;
  columns.loops.front().in = along;
  for (std::size_t i = 0; i < whole.loops.size(); ++i)
    columns.loops[i + 1].in = whole.loops[i].*pitch;
  return columns;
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
  if (best && !starves_memory(planner, *best)) return best;

  const bool works_in_out =
      problem.out.holds_intermediates() &&
      (!problem.in.shares_memory_with(problem.out) || has_one_layout(problem));
  Problem plain = works_in_out ? mirror(problem) : problem;
  plain.mirrored = false;
  plain.filter.reset();
  for (const Int length : lengths_of_columns(planner, problem)) {
    auto [columns, rows] = divide_within_axis(
        plain, 0, length, works_in_out ? Intermediate::at_in : Intermediate::in_scratch);
    rows.out = rows.in;
    rows.filter = problem.filter;
    // The way back is the way there, mirrored, with `out` in the place of `in`.
    Problem back = columns_at(columns, problem, problem.out, &Dim::out);
    back.mirrored = true;
    ++back.dither;
    if (Attempt start = planner.one_kernel(columns_at(columns, problem, problem.in, &Dim::in))) {
      start = joined(std::move(start), convolve(planner, without_reordering(rows)));
      keep_better(best, joined(std::move(start), planner.one_kernel(back)));
    }
  }
  return best;
}

}  // namespace fftsmith
