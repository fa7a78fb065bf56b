#include "runtime/device.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

constexpr cl_uint intel_vendor_id = 0x8086;

template <class Value>
Value device_info(cl_device_id device, cl_device_info name) {
  return query<Value>("query the device", clGetDeviceInfo, device, name);
}

std::string platform_info(cl_device_id device, cl_platform_info name) {
  return query<std::string>("query the platform", clGetPlatformInfo,
                            device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM), name);
}

template <class Value>
Int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name) {
  return static_cast<Int>(
      query<Value>("query a kernel", clGetKernelWorkGroupInfo, kernel, device, name));
}

bool has_extension(cl_device_id device, const char* name) {
  return device_info<std::string>(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

bool is_pocl(cl_device_id device) {
  return platform_info(device, CL_PLATFORM_NAME) == "Portable Computing Language";
}

/// What OpenCL lets a device do without, and every kernel needs.
void check_basics(cl_device_id device, const std::string& name) {
  constexpr ErrorCode unfit = ErrorCode::does_not_fit;
  const auto version = device_info<std::string>(device, CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
    fail(unfit, "{} has {}; OpenCL 1.2 or later is needed", name, version);
  if (device_info<std::string>(device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE" &&
      !has_extension(device, "cles_khr_int64"))
    fail(unfit, "{} has no 64-bit integers (cles_khr_int64), which every kernel needs", name);
  if ((device_info<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE) !=
      (std::endian::native == std::endian::little))
    fail(unfit, "{} has another byte order than the host, which computes the tables", name);
}

std::string family_of(cl_device_id device) {
  if ((device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) return "cpu";
  if (is_nvidia(device)) {
    return device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) == 9 ? "hopper"
                                                                                    : "gpu";
  }
  switch (device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID)) {
    case 0x1002:
      return "amd";
    case intel_vendor_id:
      return "intel";
    case 0x13B5:
      return "mali";
    default:
      return "gpu";
  }
}

std::string architecture_of(cl_device_id device, const std::string& family) {
  if (is_cpu(device)) {
    const auto floats = device_info<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    return floats == 8 ? "avx2" : floats == 16 ? "avx512" : "";
  }
  if (family != "gpu") return family == "cpu" ? "" : family;
  if (!is_nvidia(device)) return "";
  return fmt::format("nvidia-{}",
                     device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV));
}

}  // namespace

bool is_cpu(cl_device_id device) {
  return (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

bool is_nvidia(cl_device_id device) {
  return has_extension(device, "cl_nv_device_attribute_query");
}

bool is_intel_cpu_runtime(cl_device_id device) {
  return is_cpu(device) && device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID) == intel_vendor_id &&
         !is_pocl(device);
}

Int reported_local_bytes(cl_device_id device) {
  return static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
}

bool builds_in_parallel(cl_device_id device) { return is_nvidia(device); }

std::string compiler_of(cl_device_id device) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", platform_info(device, CL_PLATFORM_NAME),
                     platform_info(device, CL_PLATFORM_VERSION),
                     device_info<std::string>(device, CL_DEVICE_NAME),
                     device_info<std::string>(device, CL_DEVICE_VERSION),
                     device_info<std::string>(device, CL_DRIVER_VERSION),
                     device_info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS));
}

bool has_binaries_at_hand(cl_device_id device) {
  // For a binary, pocl generates machine code that no launch will use.
  return !is_pocl(device);
}

bool can_share_binaries(cl_device_id device) {
  // Without its own cache, pocl unpacks a binary into a folder that the binary names, and deletes
  // that with the first program to be released. Any other that was loaded from it then aborts.
  const char* const pocl_cache = std::getenv("POCL_KERNEL_CACHE");
  return pocl_cache == nullptr || *pocl_cache == '1' || !is_pocl(device);
}

Int kernel_group_limit(cl_kernel kernel, cl_device_id device) {
  // NVIDIA's driver answers 256 for every kernel, yet compiles each to fit its required size.
  if (is_nvidia(device))
    return static_cast<Int>(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  return kernel_info<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
}

Int kernel_local_bytes(cl_kernel kernel, cl_device_id device) {
  return kernel_info<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
}

DeviceProfile profile_of(cl_device_id device) {
  if (device == nullptr) fail(ErrorCode::invalid_argument, "the device is null");
  const std::string family = family_of(device);
  DeviceProfile profile = named_profile(family);
  profile.name = device_info<std::string>(device, CL_DEVICE_NAME);
  check_basics(device, profile.name);
  profile.architecture = architecture_of(device, family);
  profile.has_double = has_extension(device, "cl_khr_fp64");
  profile.compute_units =
      std::max<Int>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  profile.max_buffer_bytes =
      static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));

  const auto item_limits = query_list<std::size_t>("query the device", clGetDeviceInfo, device,
                                                   cl_device_info{CL_DEVICE_MAX_WORK_ITEM_SIZES});
  profile.max_group_size =
      static_cast<Int>(std::min({device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 item_limits.at(0), std::size_t{1024}}));

  if (family != "hopper") {
    // Some drivers report all of global memory, far beyond the caches that make a tile fast.
    profile.local_bytes = std::min(reported_local_bytes(device), 1024 * kibibyte);
    profile.unit_local_bytes = std::max(profile.unit_local_bytes, profile.local_bytes);
  }
  return profile;
}

}  // namespace fftsmith
