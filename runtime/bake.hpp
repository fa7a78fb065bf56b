#pragma once

#include "fftsmith/plan.hpp"
#include "generator/program.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

/// A plan for a program that is only being tried: it neither reads nor fills a cache. Throws
/// ErrorCode::does_not_fit if the compiled kernels allow less than was planned with `profile`.
Plan bake_trial(cl_context context, cl_device_id device, const Transform& transform,
                Program program, DeviceProfile profile, bool caller_scratch = false);

}  // namespace fftsmith
