#pragma once

#include <cstddef>
#include <vector>

#include "tools/common/problem.hpp"

namespace fftsmith::bench {

using tools::is_conversion;
using tools::is_plain;

/// A row of the benchmark. The imaginary plane of a planar side follows its real plane.
struct Problem : tools::Problem {
  /// In elements. Only conversions have them.
  std::size_t input_offset = 0;
  std::size_t output_offset = 0;

  /// The bytes of a buffer that holds either side.
  [[nodiscard]] std::size_t buffer_bytes() const;
};

/// Throws if the benchmark could not verify the transform, and says why.
void check_measurable(const Transform& transform);

}  // namespace fftsmith::bench
