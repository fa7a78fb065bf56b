#include "runtime/host/arrays.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "generator/model/fail.hpp"
#include "runtime/stages/overlap.hpp"

namespace fftsmith::host {
namespace {

/// The elements of the array with the gap after its last one, as in a matrix with padded rows.
std::size_t padded_size(const Strided& array) {
  std::size_t size = array.bytes() / array.element_bytes;
  for (std::size_t dim = 0; dim < array.shape.size() && size > 0; ++dim)
    size =
        std::max(size, array.shape[dim] * static_cast<std::size_t>(std::abs(array.strides[dim])));
  return size;
}

template <class Byte>
Placed<Byte> placed(const char* name, std::span<Byte> memory, const Strided& array) {
  const std::size_t least = array.bytes() / array.element_bytes;
  const std::size_t most = padded_size(array);
  const std::size_t size = memory.size() / array.element_bytes;
  if (memory.size() % array.element_bytes != 0) {
    fail(ErrorCode::invalid_buffer, "the {} holds {} bytes, but needs {} values of {} bytes", name,
         memory.size(), least, array.element_bytes);
  }
  if (size < least || size > most) {
    const bool has_batch = array.shape.front() != 1;
    fail(ErrorCode::invalid_buffer, "the {} holds {} values, but an array of {} needs {}{}", name,
         size, fmt::join(array.shape.begin() + (has_batch ? 0 : 1), array.shape.end(), " x "),
         least, most > least ? fmt::format(" to {}", most) : "");
  }
  return {memory.data() + array.bytes_below(), array};
}

}  // namespace

Operands checked_operands(const Transform& transform) {
  Operands sides = operands(transform);
  if (transform.has_callbacks()) {
    fail(ErrorCode::invalid_transform,
         "a transform of host arrays takes no callback; use bake() and buffers of your own");
  }
  if (sides.input.planar || sides.output.planar || (sides.filter && sides.filter->planar)) {
    fail(ErrorCode::invalid_transform,
         "a host array cannot be planar; interleave it, or use bake() and buffers of your own");
  }
  return sides;
}

void check_direction(const Operands& sides, Direction direction) {
  check_enumerator(direction, Direction::inverse, ErrorCode::invalid_argument, "Direction");
  if (std::ranges::count(sides.directions, direction) > 0) return;
  fail(ErrorCode::invalid_argument, "this transform is for the {} direction only",
       direction == Direction::forward ? "inverse" : "forward");
}

void check_filter(const Operands& sides, std::span<const std::byte> filter) {
  if (sides.filter) {
    placed("filter", filter, Strided(*sides.filter, 1));
  } else if (!filter.empty()) {
    fail(ErrorCode::invalid_buffer, "a filter is given, but the transform has none");
  }
}

Call checked_call(const Transform& transform, const Operands& sides, Direction direction,
                  const HostArrays& arrays) {
  check_direction(sides, direction);
  const std::size_t batch = arrays.batch.value_or(transform.batch);
  if (batch > transform.batch) {
    fail(ErrorCode::invalid_argument, "the batch is {}, but the plan is for at most {}", batch,
         transform.batch);
  }
  check_filter(sides, arrays.filter);
  Call call{direction, placed("input", arrays.input, Strided(sides.input, batch)),
            placed("output", arrays.output, Strided(sides.output, batch)), arrays.filter, batch};
  stages::check_overlap(transform.placement, arrays.input, arrays.output,
                        batch == 0 || call.input.first == call.output.first);
  return call;
}

}  // namespace fftsmith::host
