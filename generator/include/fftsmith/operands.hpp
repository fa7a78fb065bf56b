#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

/// An array that a transform reads or writes: its Layout with every default filled in.
struct Operand {
  /// Without the batch. A half spectrum counts its complex values.
  std::vector<std::size_t> shape{};
  std::vector<std::ptrdiff_t> strides{};
  std::ptrdiff_t batch_stride = 0;
  /// Of a real number, or of each part of a complex one.
  Scalar type = Scalar::float32;
  bool complex = false;
  bool planar = false;
  /// What a stride of 1 steps over.
  std::size_t element_bytes = 0;
  /// The least that its buffer (each plane, if planar) must hold from its offset on. In place, the
  /// one buffer must hold the larger of the two sides.
  std::size_t bytes = 0;
};

/// What follows from a Transform alone, on any device and with any options.
struct Operands {
  Operand input{};
  Operand output{};
  /// A convolution's filter, as Plan::enqueue_filter() reads it.
  std::optional<Operand> filter{};
  /// Those that it can be baked for, forward first.
  std::vector<Direction> directions{};
};

/// Plans nothing and needs no device. Throws the Error that bake() would for an invalid transform.
FFTSMITH_EXPORT Operands operands(const Transform& transform);

}  // namespace fftsmith
