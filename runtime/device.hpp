#pragma once

#include "generator/model/profile.hpp"
#include "runtime/driver/known_drivers.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

/// The device's limits, and what is known of its family. Its local memory may be more than
/// reported_local_bytes(), which a bake then has to verify. Throws if no kernel of ours can run on
/// it.
DeviceProfile profile_of(cl_device_id device);

bool is_cpu(cl_device_id device);

Identity identity_of(cl_device_id device);
const DriverTraits& traits_of(cl_device_id device);

Int reported_local_bytes(cl_device_id device);

/// The platform, device and driver with their versions, and the width of an address, a line each.
std::string compiler_of(cl_device_id device);

/// Whether a binary may be loaded by several programs and processes at once.
bool can_share_binaries(cl_device_id device);

/// The largest work-group that a compiled kernel can be launched with.
Int kernel_group_limit(cl_kernel kernel, cl_device_id device);

Int kernel_local_bytes(cl_kernel kernel, cl_device_id device);

}  // namespace fftsmith
