#pragma once

// Exported for the Python package, which is released with the library. No part of the interface.

#include "fftsmith/cuda.hpp"

namespace fftsmith::detail {

/// Blocks until a stream of the plan's device has done its work.
FFTSMITH_EXPORT void wait_for_stream(const cuda::Plan& plan, cuda::Stream stream);

}  // namespace fftsmith::detail
