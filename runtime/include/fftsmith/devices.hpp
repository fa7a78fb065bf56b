#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/handles.hpp"

namespace fftsmith {

struct DeviceInfo {
  /// A root device, which needs no reference count.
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
  bool shares_host_memory = false;
};

/// The devices of every platform. Throws ErrorCode::opencl_failed if there are none.
FFTSMITH_EXPORT std::vector<DeviceInfo> list_devices();

/// The first device that `choice` names: an index, "gpu", "cpu", or part of the name of a device or
/// its platform, in any case. An empty choice is that of FFTSMITH_DEVICE, or else the first GPU, or
/// else the first device.
FFTSMITH_EXPORT DeviceInfo choose_device(std::string_view choice = {},
                                         const std::vector<DeviceInfo>& devices = list_devices());

}  // namespace fftsmith
