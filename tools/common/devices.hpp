#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fftsmith/options.hpp"

namespace fftsmith::tools {

struct DeviceInfo {
  /// A root device, which needs no reference count: `cl::Device(info.id)` wraps it.
  cl_device_id id = nullptr;
  /// Its place in list_devices().
  std::size_t index = 0;
  /// "gpu", "cpu" or "other".
  std::string type{};
  std::string name{};
  std::string platform{};
  std::string driver{};
  std::size_t compute_units = 0;
  std::size_t memory_bytes = 0;
  std::size_t max_buffer_bytes = 0;
  std::size_t local_bytes = 0;
  std::size_t max_group_size = 0;
  bool has_double = false;

  /// An input that keeps the device busy: the default of --input-size.
  [[nodiscard]] std::size_t usual_input_bytes() const { return (type == "gpu" ? 512U : 64U) << 20; }
};

/// The devices of every platform. Throws if there are none.
std::vector<DeviceInfo> list_devices();

/// The device that `--device` names: an index, "gpu", "cpu", or part of the name of a device or
/// its platform, in any case. An empty choice is the first GPU, or else the first device.
DeviceInfo choose_device(std::string_view choice,
                         const std::vector<DeviceInfo>& devices = list_devices());

/// As choose_device(), but none for a profile with no --device, which needs no OpenCL.
std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options);

/// A buffer for a context of one device. Throws if the host has no room for it.
cl::Buffer allocate(const cl::Context& context, std::size_t bytes);

}  // namespace fftsmith::tools
