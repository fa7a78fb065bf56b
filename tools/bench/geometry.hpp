#pragma once

#include <cstddef>
#include <vector>

#include "fftsmith/transform.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::bench {

/// One side of a transform, packed and row-major. A conversion may permute the strides.
struct Side {
  tools::Shape shape{};
  /// In elements, one for each axis.
  std::vector<std::size_t> strides{};
  /// The elements from one member of the batch to the next.
  std::size_t distance = 0;
  /// The elements from one row to the next: more than the last length if rows are padded.
  std::size_t pitch = 0;
  bool complex = true;
  /// In one plane.
  std::size_t element_bytes = 0;
  std::size_t member_bytes = 0;
  /// Of the whole batch.
  std::size_t bytes = 0;
};

/// Where a transform's default layout puts the data, spelled out for the peers.
struct Geometry {
  /// Throws if the sizes overflow or the rows of a real transform cannot be padded.
  explicit Geometry(const Transform& transform);

  /// The mean of the two sides' bytes: what a copy moves for the same traffic.
  [[nodiscard]] std::size_t pass_bytes() const { return (input.bytes + output.bytes) / 2; }

  /// The transformed axes, and their lengths.
  std::vector<std::size_t> axes;
  tools::Shape lengths;
  Side input;
  Side output;
};

}  // namespace fftsmith::bench
