#pragma once

#include <cstddef>
#include <vector>

#include "fftsmith/transform.hpp"
#include "tools/verify/storage.hpp"

namespace fftsmith::verify {

// What a Transform's fields mean, worked out from the public header alone.

using tools::axes_of;
using tools::halved_axis;
using tools::is_half_complex;
using tools::is_real_to_real;
using tools::kind_along;
using tools::Problem;

/// Those that a check of the problem runs.
std::vector<Direction> directions_of(const Problem& problem);
std::size_t least_length(Kind kind);
std::size_t scalar_bytes(Precision precision);
inline std::size_t product(const tools::Shape& lengths) { return tools::checked_product(lengths); }

/// Throws if the transform is no convolution.
const Filter& filter_of(const Transform& transform);

/// Throws if it is no short-time transform.
const Stft& stft_of(const Transform& transform);
bool is_inverse_stft(const Transform& transform);
/// The shape with the frames and their length in the place of the samples.
std::vector<std::size_t> shape_of_frames(const Transform& transform);

/// Along an axis, a convolution yields a window of a circular one.
struct Window {
  std::size_t first = 0;
  std::size_t length = 0;
  /// Of a linear convolution, the length of mode `full`.
  std::size_t period = 0;
};

Window window_of(const Transform& transform, std::size_t axis);

/// The shapes of the two sides, unless their layouts give them others.
std::vector<std::size_t> lengths_read(const Transform& transform);
std::vector<std::size_t> lengths_written(const Transform& transform);

/// An operand of a transform, with every default filled in. Axis 0 is the batch.
struct Side {
  std::vector<std::size_t> lengths{};
  std::vector<std::ptrdiff_t> strides{};
  bool complex = false;
  bool planar = false;
  Scalar type = Scalar::float32;
  double scale = 1;
  double bias = 0;

  bool operator==(const Side&) const = default;
  [[nodiscard]] std::size_t planes() const { return planar ? 2 : 1; }
  /// The scalars that a stride of 1 steps over.
  [[nodiscard]] std::size_t width() const { return complex && !planar ? 2 : 1; }
  [[nodiscard]] std::size_t element_bytes() const { return width() * scalar_bytes(type); }
  /// The elements spanned before element 0, which negative strides reach, and from it on.
  [[nodiscard]] std::size_t reach_back() const;
  [[nodiscard]] std::size_t reach_forward() const;
  /// The place of each element, in row-major order, when element 0 is at `offset`.
  [[nodiscard]] std::vector<std::size_t> places(std::size_t offset) const;
};

Side input_side(const Transform& transform);
Side output_side(const Transform& transform);
Side filter_side(const Transform& transform);

}  // namespace fftsmith::verify
