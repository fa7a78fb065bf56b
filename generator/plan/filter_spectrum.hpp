#pragma once

#include <cstddef>
#include <vector>

#include "generator/model/array.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

struct FilterAxis {
  /// Its place among the arrays' dimensions.
  std::size_t dim;
  link::Lags lags;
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

/// Adds the steps that compute the spectrum, in the order that the solution's product reads it.
Attempt with_filter_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum);

}  // namespace fftsmith
