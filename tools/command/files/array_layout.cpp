#include "tools/command/files/array_layout.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace fftsmith::tools {
namespace {

struct Axis {
  std::size_t length, file_stride, memory_stride;
};

/// The axes in order of their strides; the later axis wins a tie.
std::vector<std::size_t> fastest_first(const Shape& strides) {
  std::vector<std::size_t> axes(strides.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return strides[axis]; });
  return axes;
}

/// Fastest in the file first, where the first is a run. Axes that continue each other are joined.
std::vector<Axis> joined_axes(const Shape& shape, const Shape& file, const Shape& memory) {
  std::vector<Axis> axes{{1, 1, 1}};
  for (const std::size_t axis : fastest_first(file)) {
    if (shape[axis] == 1) continue;
    Axis& last = axes.back();
    const bool continues_in_file = file[axis] == last.length * last.file_stride;
    if (continues_in_file && last.length == 1) last.memory_stride = memory[axis];
    if (continues_in_file && memory[axis] == last.length * last.memory_stride) {
      last.length *= shape[axis];
    } else {
      axes.push_back({shape[axis], file[axis], memory[axis]});
    }
  }
  return axes;
}

void repeat(std::span<const Axis> axes, Run run, const std::function<void(const Run&)>& visit) {
  if (axes.empty()) return visit(run);
  for (std::size_t i = 0; i < axes.back().length; ++i) {
    repeat(axes.first(axes.size() - 1), run, visit);
    run.file_offset += axes.back().file_stride;
    run.memory_offset += axes.back().memory_stride;
  }
}

}  // namespace

Shape row_major_strides(const Shape& shape) { return packed_strides(shape, Shape(shape.size())); }

Shape packed_strides(const Shape& shape, const Shape& like) {
  Shape strides(shape.size());
  std::size_t stride = 1;
  for (const std::size_t axis : fastest_first(like)) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

std::size_t ArrayLayout::bytes() const {
  if (checked_product(shape, type.bytes()) == 0) return 0;
  std::size_t last = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return (last + 1) * type.bytes();
}

void for_each_run(const Shape& shape, const Shape& file_strides, const Shape& memory_strides,
                  const std::function<void(const Run&)>& visit) {
  const std::vector<Axis> axes = joined_axes(shape, file_strides, memory_strides);
  repeat(std::span(axes).subspan(1),
         {.count = axes.front().length, .memory_stride = axes.front().memory_stride}, visit);
}

}  // namespace fftsmith::tools
