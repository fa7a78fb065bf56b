#include "runtime/device.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

/// Mesa's and Apple's drivers do not give every maker's PCI number, so a name counts as well.
struct Maker {
  cl_uint vendor_id;
  std::string_view name;
  const char* profile;
};

constexpr std::array gpu_makers{Maker{0x1002, "AMD", "amd"}, Maker{0x8086, "Intel", "intel"},
                                Maker{0x13B5, "Mali", "mali"}, Maker{0x106B, "Apple", "apple"}};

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

bool is_gpu(cl_device_id device) {
  return (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

/// The major compute capability of NVIDIA's hardware; 0 for other, or if the driver does not tell.
cl_uint nvidia_generation(cl_device_id device) {
  if (!has_extension(device, "cl_nv_device_attribute_query")) return 0;
  return device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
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

/// The profile of the hardware, whichever driver runs it.
std::string family_of(cl_device_id device) {
  if (!is_gpu(device)) return "cpu";
  if (nvidia_generation(device) == 9) return "hopper";
  const auto vendor_id = device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID);
  const auto name = device_info<std::string>(device, CL_DEVICE_NAME);
  for (const Maker& maker : gpu_makers) {
    if (vendor_id == maker.vendor_id || name.starts_with(maker.name)) return maker.profile;
  }
  return "gpu";
}

std::string architecture_of(cl_device_id device, const std::string& family) {
  if (is_cpu(device)) {
    const auto floats = device_info<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    return floats == 8 ? "avx2" : floats == 16 ? "avx512" : "";
  }
  if (family != "gpu") return family == "cpu" ? "" : family;
  const cl_uint generation = nvidia_generation(device);
  return generation > 0 ? fmt::format("nvidia-{}", generation) : "";
}

}  // namespace

bool is_cpu(cl_device_id device) {
  return (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

Identity identity_of(cl_device_id device) {
  return {platform_info(device, CL_PLATFORM_NAME),
          device_info<std::string>(device, CL_DRIVER_VERSION),
          device_info<std::string>(device, CL_DEVICE_NAME), is_cpu(device)};
}

const DriverTraits& traits_of(cl_device_id device) { return traits_of(identity_of(device)); }

Int reported_local_bytes(cl_device_id device) {
  return static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
}

std::string compiler_of(cl_device_id device) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", platform_info(device, CL_PLATFORM_NAME),
                     platform_info(device, CL_PLATFORM_VERSION),
                     device_info<std::string>(device, CL_DEVICE_NAME),
                     device_info<std::string>(device, CL_DEVICE_VERSION),
                     device_info<std::string>(device, CL_DRIVER_VERSION),
                     device_info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS));
}

bool can_share_binaries(cl_device_id device) {
  const char* const variable = traits_of(device).binaries_need;
  const char* const value = variable != nullptr ? std::getenv(variable) : nullptr;
  return value == nullptr || *value == '1';
}

Int kernel_group_limit(cl_kernel kernel, cl_device_id device) {
  if (traits_of(device).understates_group_size)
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

  const DriverTraits& driver = traits_of(device);
  profile.limits_registers = profile.limits_registers && driver.limits_registers;
  // CPUs say the same, but there the cooperative schedule stands in for a usual GPU's.
  profile.local_is_global = is_gpu(device) && device_info<cl_device_local_mem_type>(
                                                  device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_GLOBAL;
  // Only Hopper's profile knows what the hardware has.
  if (family != "hopper" || !driver.understates_local_memory) {
    // Some drivers report all of global memory, far beyond the caches that make a tile fast.
    profile.local_bytes = std::min(reported_local_bytes(device), 1024 * kibibyte);
    profile.unit_local_bytes = std::max(profile.unit_local_bytes, profile.local_bytes);
  }
  return profile;
}

}  // namespace fftsmith
