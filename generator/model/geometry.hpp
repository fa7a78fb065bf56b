#pragma once

#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/array.hpp"

namespace fftsmith {

constexpr std::size_t max_rank = 32;
/// The most elements that a transform may have, and the farthest that one may lie from the first.
constexpr Int max_elements = Int{1} << 44;

/// A transform that has been found valid.
struct Geometry {
  /// The batch, then the shape.
  std::vector<Int> lengths{};
  /// The transformed dimensions, as indices into `lengths`.
  std::vector<std::size_t> axes{};
  Array input{};
  Array output{};
  /// Partial results may be kept in the input's elements.
  bool may_overwrite_input = false;
};

/// Throws an Error that says what is wrong with an invalid transform.
Geometry validate(const Transform& transform);

}  // namespace fftsmith
