// A filter that is given as a spectrum: a circular convolution of the transform's own lengths. A
// DCT or DST takes part as the continuation of its samples, whose spectrum has the same symmetry.

#include <algorithm>
#include <utility>

#include "generator/plan/circular.hpp"
#include "generator/plan/filter_spectrum.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// Those worth a transform, the halved one first and then the closest in memory.
std::vector<std::size_t> dims_of(const Geometry& geometry) {
  std::vector<std::size_t> dims = geometry.axes;
  std::erase_if(
      dims, [&](std::size_t dim) { return geometry.lengths[dim] == 1 && dim != geometry.halved; });
  if (dims.empty()) dims = {geometry.axes.back()};
  std::ranges::stable_sort(dims, {}, [&](std::size_t dim) {
    return std::pair(dim != geometry.halved, std::abs(geometry.output.strides[dim]));
  });
  return dims;
}

/// With the last of `dims` convolved, and padded as for circular().
Attempt filtered(Planner& planner, const Problem& sides, const Geometry& geometry,
                 const Side& filter_side, const std::vector<std::size_t>& dims, Int padded) {
  SpectrumLayout spectrum{.filter = geometry.filter.value_or(
                              Array{.lengths = std::vector<Int>(geometry.lengths.size(), 1)}),
                          .side = filter_side,
                          .precision = sides.precision,
                          .real = geometry.halved > 0};
  for (const std::size_t dim : dims) {
    const Int length = geometry.lengths[dim];
    const Kind kind = geometry.kind_of(dim);
    const Int period = period_of(kind, length);
    const Int held = dim != dims.back() ? length : padded > 0 ? padded : period;
    spectrum.axes.push_back({dim, {held, period, period, period, 0, true, false}, kind});
  }
  spectrum.pack_like(geometry.input);
  Problem problem = convolution_of(sides, geometry, spectrum);
  problem.real = spectrum.real && spectrum.axes.back().lags.period * std::ssize(dims) > 1;
  Attempt signal = circular(planner, problem, padded);
  return signal && geometry.filter ? with_ordering_steps(planner, std::move(*signal), spectrum)
                                   : signal;
}

/// With a further axis of length 1, which makes the product a step between whole transforms.
Geometry with_spare_axis(Geometry geometry) {
  geometry.axes.push_back(geometry.lengths.size());
  geometry.kinds.push_back(Kind::complex);
  geometry.lengths.push_back(1);
  for (Array* array :
       {&geometry.input, &geometry.output, geometry.filter ? &*geometry.filter : nullptr}) {
    if (array == nullptr) continue;
    array->lengths.push_back(1);
    array->strides.push_back(0);
  }
  return geometry;
}

}  // namespace

Attempt spectral_filter(Planner& planner, const Problem& sides, const Geometry& geometry,
                        const Side& filter_side) {
  constexpr std::size_t most_tries = 3;
  std::vector<std::size_t> all = dims_of(geometry);
  const std::size_t first = geometry.halved > 0 && all.size() > 1 ? 1 : 0;
  Attempt best;
  for (std::size_t last = first; last < std::min(all.size(), first + most_tries); ++last) {
    std::vector<std::size_t> dims = all;
    std::erase(dims, all[last]);
    dims.push_back(all[last]);
    keep_better(best, filtered(planner, sides, geometry, filter_side, dims, 0));
    const Int period = period_of(geometry.kind_of(all[last]), geometry.lengths[all[last]]);
    // A callback must see the spectrum of the transform's own length.
    if (is_smooth(period) || sides.filter) continue;
    for (const Int padded : convolution_lengths(2 * period - 1, 2))
      keep_better(best, filtered(planner, sides, geometry, filter_side, dims, padded));
  }
  if (best || !sides.filter) return best;
  all.push_back(geometry.lengths.size());
  return filtered(planner, sides, with_spare_axis(geometry), filter_side, all, 0);
}

}  // namespace fftsmith
