#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace fftsmith::stages {

using Shape = std::vector<std::size_t>;
using Strides = std::vector<std::ptrdiff_t>;
/// Some of an array's dimensions.
using Dims = std::vector<std::size_t>;

constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

/// A part of an array.
struct Box {
  Shape origin{};
  Shape shape{};

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t end(std::size_t dim) const { return origin[dim] + shape[dim]; }
  /// As a slice in NumPy.
  [[nodiscard]] std::string text() const;

  bool operator==(const Box&) const = default;
};

bool meet(const Box& a, const Box& b);
Box intersection(Box a, const Box& b);

/// The cells of a grid are numbered in row-major order, and differ by at most 1 in length. Beyond
/// the last, they are empty.
Box cell_of(const Shape& shape, const Shape& grid, std::size_t index);

/// Cuts one axis.
Box slab(const Shape& shape, std::size_t cut_axis, std::size_t index, std::size_t count);
/// Cuts the first two of the other axes. The grid depends on `count` alone, so that pencils along
/// different axes exchange data only within its rows or its columns.
Box pencil(const Shape& shape, std::size_t whole_axis, std::size_t index, std::size_t count);

/// Throws ErrorCode::invalid_argument unless each element lies in exactly one rank's box.
void check_tiling(const char* side, const Shape& shape, std::span<const Box> boxes);

/// Those of a packed array whose dimensions lie in this order, slowest first.
Strides packed_strides(const Shape& shape, const Dims& order);
/// The order that these strides have.
Dims slowest_first(const Strides& strides);

}  // namespace fftsmith::stages
