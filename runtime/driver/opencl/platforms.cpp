// The devices that the installed drivers offer.

#include <CL/cl_ext.h>

#include <mutex>

#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith::driver::opencl {
namespace {

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "other";
}

std::string trimmed(std::string text) {
  constexpr const char* blanks = " \t\r\n";
  text.erase(text.find_last_not_of(blanks) + 1);
  return text.erase(0, text.find_first_not_of(blanks));
}

DeviceInfo describe(cl_device_id device, std::size_t index) {
  const Identity identity = identity_of(device);
  return {.id = device,
          .index = index,
          .type = type_name(device_info<cl_device_type>(device, CL_DEVICE_TYPE)),
          .name = trimmed(identity.device),
          .platform = identity.platform,
          .driver = identity.driver_version,
          .compute_units = device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
          .memory_bytes = device_info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
          .max_buffer_bytes = device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          .local_bytes = as_size(identity.local_bytes),
          .max_group_size = device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          .has_double = device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
          .shares_host_memory = device_info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0};
}

}  // namespace

std::mutex& listing_mutex() {
  static auto& mutex = *new std::mutex;
  return mutex;
}

std::vector<cl_platform_id> registered_platforms() {
  return list_ids<cl_platform_id>("list the platforms", CL_PLATFORM_NOT_FOUND_KHR,
                                  clGetPlatformIDs);
}

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  return list_ids<cl_device_id>("list the devices", CL_DEVICE_NOT_FOUND, clGetDeviceIDs, platform,
                                cl_device_type{CL_DEVICE_TYPE_ALL});
}

std::vector<DeviceInfo> all_devices() {
  const std::lock_guard lock(listing_mutex());
  const std::vector<cl_platform_id> platforms = registered_platforms();
  std::vector<DeviceInfo> found;
  for (cl_platform_id platform : platforms) {
    for (cl_device_id device : devices_of(platform))
      found.push_back(describe(device, found.size()));
  }
  if (found.empty()) {
    fail(ErrorCode::opencl_failed,
         "no OpenCL {} found; install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU",
         platforms.empty() ? "platform" : "device");
  }
  return found;
}

}  // namespace fftsmith::driver::opencl
