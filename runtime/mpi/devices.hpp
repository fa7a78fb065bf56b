#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "fftsmith/devices.hpp"
#include "fftsmith/error.hpp"

namespace fftsmith::mpi {

/// The device of a node's rank number `place`. The ranks take turns at those that `choice` names
/// and that are of the first one's type and platform, since another may list the same hardware.
inline DeviceInfo device_in_turn(const std::string& choice, std::vector<DeviceInfo> devices,
                                 std::size_t place) {
  const DeviceInfo first = choose_device(choice, devices);
  std::erase_if(devices, [&](const DeviceInfo& device) {
    try {
      return choose_device(choice, {device}).type != first.type ||
             device.platform != first.platform;
    } catch (const Error&) {
      return true;
    }
  });
  return devices[place % devices.size()];
}

}  // namespace fftsmith::mpi
