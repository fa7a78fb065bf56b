#include <CL/cl_ext.h>

#include <array>
#include <bit>

#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith::driver::opencl {
namespace {

/// Mesa's and Apple's drivers do not give every maker's PCI number, so a name counts as well.
struct Maker {
  cl_uint vendor_id;
  std::string_view name;
  const char* profile;
};

constexpr std::array gpu_makers{Maker{0x1002, "AMD", "amd"}, Maker{0x8086, "Intel", "intel"},
                                Maker{0x13B5, "Mali", "mali"}, Maker{0x106B, "Apple", "apple"}};

std::string platform_info(cl_device_id device, cl_platform_info name) {
  return query<std::string>("query the platform", clGetPlatformInfo,
                            device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM), name);
}

bool has_extension(cl_device_id device, const char* name) {
  return device_info<std::string>(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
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
std::string family_of(cl_device_id device, const Identity& identity) {
  if (!identity.is_gpu) return "cpu";
  if (nvidia_generation(device) == 9) return "hopper";
  const auto vendor_id = device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID);
  for (const Maker& maker : gpu_makers) {
    if (vendor_id == maker.vendor_id || identity.device.starts_with(maker.name))
      return maker.profile;
  }
  return "gpu";
}

std::string architecture_of(cl_device_id device, const std::string& family, bool is_cpu) {
  if (is_cpu) {
    const auto floats = device_info<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    return floats == 8 ? "avx2" : floats == 16 ? "avx512" : "";
  }
  if (family != "gpu") return family == "cpu" ? "" : family;
  const cl_uint generation = nvidia_generation(device);
  return generation > 0 ? fmt::format("nvidia-{}", generation) : "";
}

}  // namespace

Identity identity_of(cl_device_id device) {
  if (device == nullptr) fail(ErrorCode::invalid_argument, "the device is null");
  const auto type = device_info<cl_device_type>(device, CL_DEVICE_TYPE);
  Identity it{
      .platform = platform_info(device, CL_PLATFORM_NAME),
      .driver_version = device_info<std::string>(device, CL_DRIVER_VERSION),
      .device = device_info<std::string>(device, CL_DEVICE_NAME),
      .is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0,
      .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
      .local_bytes = static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE))};
  it.compiler =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}", it.platform, platform_info(device, CL_PLATFORM_VERSION),
                  it.device, device_info<std::string>(device, CL_DEVICE_VERSION), it.driver_version,
                  device_info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS));
  return it;
}

DeviceProfile profile_of(cl_device_id device) {
  const Identity identity = identity_of(device);
  check_basics(device, identity.device);
  const std::string family = family_of(device, identity);
  DeviceProfile profile = named_profile(family);
  profile.name = identity.device;
  profile.architecture = architecture_of(device, family, identity.is_cpu);
  if (profile.architecture == "avx512") profile.vector_bytes = 64;
  profile.has_double = has_extension(device, "cl_khr_fp64");
  profile.compute_units =
      std::max<Int>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  // A launch wakes every core: sixteen take about 40 microseconds.
  if (identity.is_cpu) profile.launch_cycles *= std::max(as_real(profile.compute_units) / 8, 1.0);
  profile.max_buffer_bytes =
      static_cast<Int>(device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));

  const auto item_limits = query_list<std::size_t>("query the device", clGetDeviceInfo, device,
                                                   cl_device_info{CL_DEVICE_MAX_WORK_ITEM_SIZES});
  profile.max_group_size =
      static_cast<Int>(std::min({device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 item_limits.at(0), std::size_t{1024}}));

  const DriverTraits& driver = traits_of(identity);
  if (driver.prefers_cooperative) profile.schedule = Schedule::cooperative;
  profile.limits_registers = profile.limits_registers && driver.limits_registers;
  // Of CPUs, only those with the memory order of x86 have been tried.
  if (!driver.shares_launches || !driver.is_verified(identity) || profile.architecture.empty())
    profile.shares_launches = false;
  // CPUs say the same, but there the cooperative schedule stands in for a usual GPU's.
  profile.local_is_global = identity.is_gpu && device_info<cl_device_local_mem_type>(
                                                   device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_GLOBAL;
  // Only Hopper's profile knows what the hardware has.
  if (family != "hopper" || !driver.understates_local_memory) {
    // Some drivers report all of global memory, far beyond the caches that make a tile fast.
    profile.local_bytes = std::min(identity.local_bytes, 1024 * kibibyte);
    profile.unit_local_bytes = std::max(profile.unit_local_bytes, profile.local_bytes);
  }
  return profile;
}

Device::Device(cl_context in_context, cl_device_id device)
    : driver::Device(identity_of(device)), context(in_context) {
  check(clRetainDevice(device), "retain the device");
  handle_.reset(device, clReleaseDevice);
}

Queue Device::new_queue(bool is_timed) const {
  const cl_command_queue_properties properties = is_timed ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {create("create a queue", clCreateCommandQueue, context.get(), get(), properties),
          [](cl_command_queue queue) {
            clFinish(queue);
            clReleaseCommandQueue(queue);
          }};
}

void Device::check_queue(const Queue& queue) const {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  if (queue.context() != context.get())
    throw Error(invalid, "the queue belongs to another context than the plan", CL_INVALID_CONTEXT);
  if (queue.device() != get())
    throw Error(invalid, "the queue is for another device than the plan was baked for",
                CL_INVALID_DEVICE);
}

}  // namespace fftsmith::driver::opencl
