#include "tools/common/devices.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "tools/common/errors.hpp"
#include "tools/common/numbers.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  return platforms;
}

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "other";
}

DeviceInfo query(const cl::Platform& platform, const cl::Device& device, std::size_t index) {
  return {.id = device.get(),
          .index = index,
          .type = type_name(device.getInfo<CL_DEVICE_TYPE>()),
          .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
          .platform = platform.getInfo<CL_PLATFORM_NAME>(),
          .driver = device.getInfo<CL_DRIVER_VERSION>(),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .max_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
          .has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0};
}

bool matches(const DeviceInfo& device, const std::string& choice) {
  if (choice == "gpu" || choice == "cpu") return device.type == choice;
  if (choice.find_first_not_of("0123456789") == std::string::npos) {
    return std::to_string(device.index) == choice;
  }
  return lowercase(device.name).find(choice) != std::string::npos ||
         lowercase(device.platform).find(choice) != std::string::npos;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  const std::vector<cl::Platform> platforms = list_platforms();
  std::vector<DeviceInfo> found;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) found.push_back(query(platform, device, found.size()));
  }
  if (found.empty()) {
    throw std::runtime_error(fmt::format(
        "no OpenCL {} found; install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU",
        platforms.empty() ? "platform" : "device"));
  }
  return found;
}

DeviceInfo choose_device(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  const std::string wanted = choice.empty() ? "gpu" : lowercase(choice);
  std::vector<std::string> others;
  for (const DeviceInfo& device : devices) {
    if (matches(device, wanted)) return device;
    others.push_back(fmt::format("{} ({}, {})", device.index, device.type, device.name));
  }
  if (choice.empty()) return devices.at(0);
  throw std::runtime_error(
      fmt::format("no device matches {:?}; choose from {}", choice, fmt::join(others, ", ")));
}

std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options) try {
  if (choice.empty() && !options.profile.empty()) return std::nullopt;
  return choose_device(choice);
} catch (const std::runtime_error& error) {
  if (!choice.empty()) throw;
  throw std::runtime_error(fmt::format("{}; --profile gpu plans without a device", error.what()));
}

cl::Buffer allocate(const cl::Context& context, std::size_t bytes) try {
  // Unless asked for host memory, pocl allocates at the first use, and aborts if it cannot.
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  const bool on_host = type_name(device.getInfo<CL_DEVICE_TYPE>()) == "cpu";
  return {context, cl_mem_flags{CL_MEM_READ_WRITE} | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0), bytes};
} catch (const cl::Error& error) {
  throw std::runtime_error(
      fmt::format("cannot allocate {}: {}", format_bytes(bytes), explain(error)));
}

}  // namespace fftsmith::tools
