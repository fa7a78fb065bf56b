#pragma once

#include <cstddef>
#include <optional>

#include "tools/command/files/npy.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::tools {

/// What the flags of `transform` ask for.
struct ArrayRequest {
  Request request{};
  /// The array's first axis is the batch; the request's axes count from the next.
  bool batched = false;
  /// The length of a complex-to-real transform's halved axis.
  std::optional<std::size_t> real_length{};
};

/// A problem, and how the array and its result lie in the buffers.
struct ArrayJob {
  Problem problem;
  ArrayLayout input;
  ArrayLayout output;
};

/// Applies NumPy's and SciPy's rules for types and shapes. Throws std::invalid_argument if the
/// request does not suit the array.
ArrayJob make_array_job(const ArrayRequest& asked, const ElementType& type, const Shape& shape);

}  // namespace fftsmith::tools
