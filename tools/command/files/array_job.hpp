#pragma once

// NumPy's and SciPy's rules for types and shapes. Each function throws std::invalid_argument if
// the request does not suit the arrays.

#include <cstddef>
#include <optional>

#include "tools/command/files/array_reader.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::tools {

/// What the flags of a command on files ask for.
struct ArrayRequest {
  Request request{};
  /// The array's first axis is a batch; the request's axes count from the next.
  bool batched = false;
  /// The lengths to transform, which pad or crop the array: NumPy's `s`.
  Shape lengths{};
  /// The length of a complex-to-real transform's halved axis, or of an inverse STFT's signal.
  std::optional<std::size_t> real_length{};
  /// A real type stands for each part of a complex result.
  std::optional<ElementType> output_type{};
};

/// How a file's array gets to the device.
struct Staging {
  /// Of the buffer's elements.
  ElementType type;
  /// Set where kernels cannot read the file's own numbers.
  std::optional<Decoding> decoding{};
};

/// The work on whole arrays.
struct ArrayJob {
  /// Without strides.
  Problem problem;
  Staging input;
  std::optional<Staging> filter;
  ArrayLayout output;
};

ArrayJob transform_job(const ArrayRequest& asked, const ArrayLayout& array);

ArrayJob conversion_job(const ArrayRequest& asked, const ArrayLayout& array);

/// The filter's rank is at most the signal's, and its axes are the signal's last.
ArrayJob convolution_job(const ArrayRequest& asked, const ArrayLayout& signal,
                         const ArrayLayout& filter);

/// An STFT along the last axis, or the inverse of frames x bins along the last two.
ArrayJob short_time_job(const ArrayRequest& asked, const ArrayLayout& array);

}  // namespace fftsmith::tools
