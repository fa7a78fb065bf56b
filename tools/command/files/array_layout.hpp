#pragma once

#include <cstddef>
#include <functional>

#include "tools/command/files/element.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {

/// The strides of a packed array whose last axis is the fastest.
Shape row_major_strides(const Shape& shape);

/// The strides of a packed array whose axes lie in the order of the strides `like`.
Shape packed_strides(const Shape& shape, const Shape& like);

/// How an array lies in a file or a buffer. Strides count elements.
struct ArrayLayout {
  ElementType type;
  Shape shape{};
  Shape strides = row_major_strides(shape);

  /// Up to the end of the last element. Throws if the size overflows.
  [[nodiscard]] std::size_t bytes() const;
};

/// Elements that are neighbours in a file, and where they lie in memory.
struct Run {
  std::size_t count = 1;
  std::size_t file_offset = 0;
  std::size_t memory_offset = 0;
  std::size_t memory_stride = 1;
};

/// Visits a box of an array in the file's order, in runs that are as long as can be.
void for_each_run(const Shape& shape, const Shape& file_strides, const Shape& memory_strides,
                  const std::function<void(const Run&)>& visit);

}  // namespace fftsmith::tools
