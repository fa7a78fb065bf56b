#pragma once

// Checks of what a caller hands over, made before anything is written.

#include <cstddef>
#include <span>

#include "fftsmith/untyped.hpp"
#include "runtime/host/strided.hpp"

namespace fftsmith::host {

/// An array in the caller's memory.
template <class Byte>
struct Placed {
  /// Element 0.
  Byte* first;
  Strided array;

  [[nodiscard]] Byte* at(const Shape& position) const {
    return first + array.byte_offset(position);
  }
};

/// A call whose arrays suit its transform.
struct Call {
  Direction direction;
  Placed<const std::byte> input;
  Placed<std::byte> output;
  std::span<const std::byte> filter;
  std::size_t batch;
};

/// As operands(), and refuses what host memory cannot serve.
Operands checked_operands(const Transform& transform);

void check_direction(const Operands& sides, Direction direction);

void check_filter(const Operands& sides, std::span<const std::byte> filter);

Call checked_call(const Transform& transform, const Operands& sides, Direction direction,
                  const HostArrays& arrays);

}  // namespace fftsmith::host
