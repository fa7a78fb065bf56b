#pragma once

// The benchmark's data are packed: the padding of the last row counts, and an imaginary plane
// follows its real plane. A conversion may permute the strides.

#include <algorithm>
#include <cstddef>

#include "fftsmith/operands.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::bench {

using tools::is_conversion;
using tools::is_plain;
using tools::Problem;

/// Whether it would be plain, but that both sides are stored as float16.
inline bool has_half_storage(Transform transform) {
  if (transform.input.type != Scalar::float16 || transform.output.type != Scalar::float16)
    return false;
  transform.input.type = transform.output.type = std::nullopt;
  return is_plain(transform);
}

inline std::size_t packed_bytes(const Operand& side, std::size_t batch) {
  return batch * static_cast<std::size_t>(side.batch_stride) * side.element_bytes *
         (side.planar ? 2 : 1);
}

/// The mean of the two sides' bytes: what a copy moves for the same traffic.
inline std::size_t pass_bytes(const Transform& transform) {
  const Operands sides = operands(transform);
  return (packed_bytes(sides.input, transform.batch) +
          packed_bytes(sides.output, transform.batch)) /
         2;
}

/// Of a buffer that holds either side.
inline std::size_t buffer_bytes(const Problem& problem) {
  const Operands sides = operands(problem.transform);
  const auto end = [&](const Operand& side, std::size_t offset) {
    return offset * side.element_bytes + packed_bytes(side, problem.transform.batch);
  };
  return std::max(end(sides.input, problem.input_offset), end(sides.output, problem.output_offset));
}

}  // namespace fftsmith::bench
