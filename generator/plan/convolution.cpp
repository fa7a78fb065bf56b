#include <algorithm>
#include <bit>
#include <utility>

#include "generator/plan/circular.hpp"
#include "generator/plan/filter_spectrum.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// Blocks begin on a multiple of this many elements, which keeps their stores aligned.
constexpr Int block_alignment = 16;
/// Padding many axes can multiply a size without end. Up to this one, its bytes fit an Int.
constexpr double most_padded_points = 0x1p52;

/// The period is left open. A correlation is a convolution with the filter reversed.
link::Lags lags_of(const Filter& filter, Int inputs, Int taps) {
  link::Lags lags{.period = 0,
                  .inputs = inputs,
                  .outputs = convolved_length(filter.mode, inputs, taps),
                  .taps = taps,
                  .start = 0,
                  .wraps = filter.mode == ConvolutionMode::circular,
                  .reversed = filter.correlate};
  if (filter.mode == ConvolutionMode::same) lags.start = (taps - 1) / 2;
  if (filter.mode == ConvolutionMode::valid) lags.start = std::min(inputs, taps) - 1;
  if (lags.wraps && filter.correlate) lags.start = taps - 1;
  return lags;
}

/// Fast periods in which nothing that wraps round reaches a wanted output.
std::vector<Int> periods_of(const link::Lags& lags) {
  if (lags.wraps && is_smooth(lags.inputs)) return {lags.inputs};
  const Int least =
      lags.wraps ? 2 * lags.inputs - 1
                 : std::max({lags.inputs - 1 + std::min(lags.outputs, lags.taps - lags.start),
                             lags.outputs + std::min(lags.start, lags.inputs - 1), lags.taps});
  std::vector<Int> periods = convolution_lengths(least, 3);
  if (lags.wraps) periods.insert(periods.begin(), lags.inputs);
  return periods;
}

class Convolution {
 public:
  Convolution(Planner& planner, const Problem& sides, const Geometry& geometry,
              const Filter& filter, const Side& filter_side)
      : planner_(planner),
        sides_(sides),
        geometry_(geometry),
        spectrum_{
            .filter = geometry.filter.value(), .side = filter_side, .precision = sides.precision} {
    for (const std::size_t dim : geometry.axes) {
      const link::Lags lags = lags_of(filter, geometry.lengths[dim], spectrum_.filter.lengths[dim]);
      if (lags.inputs > 1 || lags.taps > 1 ||
          (spectrum_.axes.empty() && dim == geometry.axes.back()))
        spectrum_.axes.push_back({dim, lags});
    }
    std::ranges::stable_sort(spectrum_.axes, {}, [&](const FilterAxis& axis) {
      return std::abs(geometry.output.strides[axis.dim]);
    });
  }

  Attempt plan() {
    try_periods();
    if (spectrum_.axes.size() == 1) {
      try_blocks();
    } else {
      // The heaviest kernel may do better on rows than on columns.
      std::ranges::reverse(spectrum_.axes);
      try_periods();
    }
    return std::move(best_);
  }

 private:
  /// Gives every axis its first period, then every axis its second, and so on.
  void try_periods() {
    for (std::size_t rank = 0, most = 1; rank < most; ++rank) {
      SpectrumLayout spectrum = spectrum_;
      double points = as_real(product(geometry_.lengths));
      for (FilterAxis& axis : spectrum.axes) {
        const std::vector<Int> periods = periods_of(axis.lags);
        axis.lags.period = periods[std::min(rank, periods.size() - 1)];
        most = std::max(most, periods.size());
        points *= as_real(axis.lags.period) / as_real(axis.lags.inputs);
      }
      if (points > most_padded_points) continue;
      const Problem problem = problem_for(spectrum);
      offer(circular(planner_, problem), spectrum);
    }
  }

  /// Overlap-save: with a short filter, a long signal is many overlapping blocks that each fit one
  /// kernel. Some elements are loaded twice, which a callback would notice, and there is no
  /// one spectrum to show to another.
  void try_blocks() {
    if (sides_.in.callback != nullptr || sides_.filter) return;
    const link::Lags whole = spectrum_.axes.front().lags;
    const Int overlap = whole.taps - 1;
    const Int shortest =
        static_cast<Int>(std::bit_ceil(as_size(overlap + std::max(overlap / 2, block_alignment))));
    for (Int length = shortest; length <= std::min(whole.inputs, 32 * shortest); length *= 2) {
      const Int hop = (length - overlap) / block_alignment * block_alignment;
      SpectrumLayout spectrum = spectrum_;
      spectrum.axes.front().lags = {length,  length, hop,           whole.taps,
                                    overlap, false,  whole.reversed};
      Problem problem = problem_for(spectrum);
      problem.axes.front().extent = {};
      link_in(problem, link::Blocks{length, hop + overlap, hop, whole.start - overlap, whole.inputs,
                                    whole.wraps});
      link_out(problem, link::Blocks{length, hop, hop, 0, whole.outputs, false});
      problem.loops.push_back(
          {ceil_div(whole.outputs, hop), {.position = length}, {.position = length}});
      offer(planner_.one_kernel(problem), spectrum);
    }
  }

  [[nodiscard]] Problem problem_for(SpectrumLayout& spectrum) const {
    spectrum.real = sides_.in.format == Format::real && spectrum.axes.front().lags.period > 1;
    spectrum.pack_like(geometry_.input);
    Problem problem = convolution_of(sides_, geometry_, spectrum);
    for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
      const link::Lags& lags = spectrum.axes[axis].lags;
      problem.axes[axis].length = lags.period;
      problem.axes[axis].extent = {{lags.inputs < lags.period ? lags.inputs : 0},
                                   {lags.outputs < lags.period ? lags.outputs : 0}};
    }
    return problem;
  }

  void offer(Attempt signal, const SpectrumLayout& spectrum) {
    if (!signal || (best_ && signal->cycles > 1.5 * best_->cycles)) return;
    keep_better(best_, with_filter_steps(planner_, std::move(*signal), spectrum));
  }

  Planner& planner_;
  const Problem& sides_;
  const Geometry& geometry_;
  /// Without periods or strides.
  SpectrumLayout spectrum_;
  Attempt best_;
};

}  // namespace

Attempt convolution(Planner& planner, const Problem& sides, const Geometry& geometry,
                    const Filter& filter, const Side& filter_side) {
  return Convolution(planner, sides, geometry, filter, filter_side).plan();
}

}  // namespace fftsmith
