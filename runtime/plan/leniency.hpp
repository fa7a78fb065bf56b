#pragma once

// Exported for the clFFT drop-in, which is released with the library. No part of the interface.

#include "fftsmith/plan.hpp"

namespace fftsmith::detail {

/// Lets the plan keep partial results in a write-only output, as clFFT does. The specification
/// leaves that undefined, but programs written for clFFT count on it. Call it before any enqueue.
FFTSMITH_EXPORT Plan accepting_write_only_output(Plan plan);

}  // namespace fftsmith::detail
