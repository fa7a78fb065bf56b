#pragma once

#include "fftsmith/handles.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {

/// The one that a bake for an OpenCL device starts from.
DeviceProfile profile_for(cl_device_id device, const Options& options);

}  // namespace fftsmith
