#pragma once

#include <cstddef>
#include <vector>

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

struct FilterAxis {
  /// Its place among the arrays' dimensions.
  std::size_t dim;
  link::Lags lags;
  Kind kind = Kind::complex;
};

/// A user's filter, and how its spectrum lies in memory.
struct SpectrumLayout {
  Array filter;
  Side side;
  Precision precision;
  /// In the order of the forward transforms.
  std::vector<FilterAxis> axes{};
  /// The first of several axes is halved.
  bool real = false;
  /// For each dimension. The stride is 0 where all of the signal's lines share the filter.
  std::vector<Int> lengths{};
  std::vector<Int> strides{};

  /// Sets the lengths, and strides in the order of the signal's.
  void pack_like(const Array& signal);
};

/// The signal's problem between these sides, with axes of the signal's own lengths.
Problem convolution_of(Problem sides, const Geometry& geometry, const SpectrumLayout& spectrum);

/// Adds the steps that compute the spectrum, in the order that the solution's product reads it.
Attempt with_filter_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum);

/// The same for a filter that is a spectrum already, in natural order. Each axis's period is its
/// length in the plan's spectrum, and its taps are as many as the points of the axis's own DFT.
Attempt with_ordering_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum);

}  // namespace fftsmith
