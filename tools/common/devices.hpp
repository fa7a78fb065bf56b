#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <optional>
#include <string_view>

#include "fftsmith/devices.hpp"
#include "fftsmith/options.hpp"

namespace fftsmith::tools {

using fftsmith::choose_device;
using fftsmith::DeviceInfo;

/// An input that keeps the device busy: the default of --input-size.
inline std::size_t usual_input_bytes(const DeviceInfo& device) {
  return (device.type == "gpu" ? 512U : 64U) << 20;
}

/// As choose_device(), but none for a profile with no --device, which needs no OpenCL.
std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options);

/// A buffer for a context of one device. Throws if the host has no room for it.
cl::Buffer allocate(const cl::Context& context, std::size_t bytes);

}  // namespace fftsmith::tools
