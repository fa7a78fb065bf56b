#pragma once

#include <cstddef>
#include <vector>

#include "fftsmith/operands.hpp"

namespace fftsmith::host {

using Shape = std::vector<std::size_t>;

/// How an array lies around its element 0. Dimension 0 is the batch, and strides count elements.
struct Strided {
  Strided(const Operand& operand, std::size_t batch);

  /// From the lowest element to element 0, and from that to the end of the highest.
  [[nodiscard]] std::size_t bytes_below() const;
  [[nodiscard]] std::size_t bytes_above() const;
  [[nodiscard]] std::size_t bytes() const { return bytes_below() + bytes_above(); }

  [[nodiscard]] std::ptrdiff_t byte_stride(std::size_t dim) const;
  [[nodiscard]] std::ptrdiff_t byte_offset(const Shape& position) const;
  /// The dimensions by the size of their strides; the later one wins a tie.
  [[nodiscard]] std::vector<std::size_t> fastest_first() const;

  /// Closes the gaps, and keeps the order of the strides and those that are 0.
  void pack();

  bool operator==(const Strided&) const = default;

  Shape shape;
  std::vector<std::ptrdiff_t> strides;
  std::size_t element_bytes;
};

}  // namespace fftsmith::host
