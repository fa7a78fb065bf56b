// NVIDIA's OpenCL as the compiler of kernels that CUDA runs.

#include <CL/cl_ext.h>

#include "os/library.hpp"
#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith::driver::opencl {
namespace {

/// Containers often have the driver's library without the file that registers it.
std::vector<cl_platform_id> unregistered_platforms() {
  const auto find = os::Library("libnvidia-opencl.so.1")
                        .find<void*(const char*)>("clGetExtensionFunctionAddress");
  const auto list =
      find == nullptr
          ? nullptr
          : reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR"));
  if (list == nullptr) return {};
  return list_ids<cl_platform_id>("list the platforms", CL_PLATFORM_NOT_FOUND_KHR, list);
}

cl_device_id device_among(const std::vector<cl_platform_id>& platforms, int major, int minor) {
  for (cl_platform_id platform : platforms) {
    if (query<std::string>("query the platform", clGetPlatformInfo, platform,
                           cl_platform_info{CL_PLATFORM_NAME}) != "NVIDIA CUDA")
      continue;
    for (cl_device_id device : devices_of(platform)) {
      if (device_info<int>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) == major &&
          device_info<int>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) == minor)
        return device;
    }
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<const Device> nvidia_compiler(int major, int minor) {
  const std::lock_guard lock(listing_mutex());
  cl_device_id device = device_among(registered_platforms(), major, minor);
  if (device == nullptr) device = device_among(unregistered_platforms(), major, minor);
  if (device == nullptr) {
    fail(ErrorCode::opencl_failed,
         "NVIDIA's OpenCL compiles the kernels for CUDA, but is not installed; it comes with the "
         "driver as libnvidia-opencl.so.1, and a container gets it by "
         "NVIDIA_DRIVER_CAPABILITIES=compute");
  }
  // Given a platform, the loader would refuse one that it does not know.
  const std::shared_ptr<_cl_context> context(
      create("create a context", clCreateContext, nullptr, 1U, &device, nullptr, nullptr),
      clReleaseContext);
  return std::make_shared<Device>(context.get(), device);
}

}  // namespace fftsmith::driver::opencl
