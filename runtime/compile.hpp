#pragma once

#include "fftsmith/outline.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

/// Throws ErrorCode::build_failed with the compiler's log.
OwnedProgram compile(cl_context context, cl_device_id device, const StepOutline& step);

}  // namespace fftsmith
