#include "runtime/device.hpp"

#include <CL/cl_ext.h>

#include <algorithm>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

template <class Value>
Value device_info(cl_device_id device, cl_device_info name) {
  return query<Value>("query the device", clGetDeviceInfo, device, name);
}

std::string family_of(cl_device_id device) {
  if ((device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) return "cpu";
  const auto extensions = device_info<std::string>(device, CL_DEVICE_EXTENSIONS);
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    return device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) == 9 ? "hopper"
                                                                                    : "gpu";
  }
  switch (device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID)) {
    case 0x1002:
      return "amd";
    case 0x8086:
      return "intel";
    case 0x13B5:
      return "mali";
    default:
      return "gpu";
  }
}

}  // namespace

Int reported_local_bytes(cl_device_id device) {
  return static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
}

DeviceProfile profile_of(cl_device_id device) {
  if (device == nullptr) fail(ErrorCode::invalid_argument, "the device is null");
  const std::string family = family_of(device);
  DeviceProfile profile = named_profile(family);
  profile.name = device_info<std::string>(device, CL_DEVICE_NAME);
  profile.has_double = device_info<std::string>(device, CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") !=
                       std::string::npos;
  profile.compute_units =
      std::max<Int>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  profile.max_buffer_bytes =
      static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));

  std::vector<std::size_t> item_limits(
      device_info<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                        item_limits.size() * sizeof(std::size_t), item_limits.data(), nullptr),
        "query the device");
  profile.max_group_size =
      static_cast<Int>(std::min({device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 item_limits.front(), std::size_t{1024}}));

  if (family != "hopper") {
    // Some drivers report all of global memory, far beyond the caches that make a tile fast.
    profile.local_bytes = std::min(reported_local_bytes(device), 1024 * kibibyte);
    profile.unit_local_bytes = std::max(profile.unit_local_bytes, profile.local_bytes);
  }
  return profile;
}

}  // namespace fftsmith
