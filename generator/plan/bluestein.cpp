#include <algorithm>
#include <bit>

#include "generator/plan/division.hpp"
#include "generator/plan/footprint.hpp"
#include "generator/plan/split.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// The next power of two, and the shorter lengths whose butterflies cost the least in all.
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

/// A convolution needs no order in its spectrum, so its rows stay where the columns put them, and
/// one kernel does the last forward pass, the product and the first inverse pass.
Attempt convolve(Planner& planner, const Problem& problem) {
  Attempt best = planner.one_kernel(problem);
  if (best && !starves_memory(planner, *best)) return best;

  std::vector<Int> lengths =
      column_lengths(planner, problem.precision, problem.axes.front().length);
  // Rows are contiguous and need no neighbours, so they may take a larger share.
  for (const Int wanted : {64, 128, 256}) {
    const Int length = problem.axes.front().length;
    if (length % wanted == 0 && !lengths.empty() && wanted < std::ranges::min(lengths))
      lengths.push_back(wanted);
  }
  for (const Int columns : lengths) {
    const bool in_place = problem.in.buffer == Buffer::scratch &&
                          problem.in.holds_intermediates() &&
                          problem.in.shares_memory_with(problem.out);
    auto [forward, rows] =
        divide_within_axis(problem, 0, columns, in_place ? Meeting::at_in : Meeting::in_scratch);
    forward.filter.reset();
    rows.out = rows.in;
    rows = without_reordering(rows);

    // The way back is the way there, mirrored, with `out` in the place of `in`.
    Problem inverse = forward;
    inverse.mirrored = true;
    inverse.in = problem.out;
    const Pitch pitch = problem.axes.front().out;
    inverse.axes.front().in = pitch * rows.axes.front().length;
    inverse.loops.front().in = pitch;
    for (std::size_t i = 0; i < problem.loops.size(); ++i)
      inverse.loops[i + 1].in = problem.loops[i].out;

    if (Attempt start = planner.one_kernel(forward)) {
      start = joined(std::move(start), convolve(planner, rows), false);
      keep_better(best, joined(std::move(start), planner.one_kernel(inverse), false));
    }
  }
  return best;
}

}  // namespace

Attempt bluestein(Planner& planner, const Problem& problem) {
  const Dim& axis = problem.axes.front();
  const bool is_whole =
      problem.resolved == 1 && std::ranges::none_of(problem.loops, [](const Dim& loop) {
        return loop.in.position != 0 || loop.out.position != 0;
      });
  if (!is_whole) return {};

  // n k = (n^2 + k^2 - (k - n)^2) / 2 turns the DFT into chirp, convolution, chirp.
  const Int length = axis.length;
  ChirpFilter filter{length, length, problem.real ? length / 2 + 1 : length};
  Problem chirped = problem;
  if (problem.real) link_out(chirped, link::Fold{length, 1});
  chirped.real = false;
  if (problem.mirrored) {
    chirped = mirror(chirped);
    std::swap(filter.inputs, filter.outputs);
  }
  link_in(chirped, link::Chirp{filter.inputs, length});
  link_in(chirped, link::Pad{filter.inputs});
  link_out(chirped, link::Chirp{filter.outputs, length});
  link_out(chirped, link::Pad{filter.outputs});
  link_out(chirped, link::Scale{{.conjugate = true}, {.conjugate = true}});
  chirped.filter = filter;

  const Int least = filter.inputs + filter.outputs - 1;
  const bool may_fit = least <= split_threshold(problem.precision, planner.profile());
  Attempt best;
  for (const Int padded : convolution_lengths(least, may_fit ? 4 : 2)) {
    chirped.axes.front().length = padded;
    keep_better(best, convolve(planner, chirped));
  }
  return best;
}

}  // namespace fftsmith
