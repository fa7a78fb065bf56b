#include <algorithm>

#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {

Attempt bluestein(Planner& planner, const Problem& problem) {
  const Dim& axis = problem.axes.front();
  const auto shares_position = [](Pitch one, Pitch other) {
    return one.position != 0 && other.position != 0 && one.axis == other.axis;
  };
  const bool is_whole =
      problem.resolved == 1 && std::ranges::none_of(problem.loops, [&](const Dim& loop) {
        return shares_position(loop.in, axis.in) || shares_position(loop.out, axis.out);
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
  chirped.filter = {.chirp = filter};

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
