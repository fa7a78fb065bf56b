#include "runtime/host/devices.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <mutex>

#include "generator/model/fail.hpp"
#include "os/process.hpp"
#include "runtime/caches/program_cache.hpp"

namespace fftsmith {
namespace {

std::string lowercase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool matches(const DeviceInfo& device, const std::string& choice) {
  if (choice == "gpu" || choice == "cpu") return device.type == choice;
  if (choice.find_first_not_of("0123456789") == std::string::npos)
    return std::to_string(device.index) == choice;
  return lowercase(device.name).find(choice) != std::string::npos ||
         lowercase(device.platform).find(choice) != std::string::npos;
}

struct SharedDevice {
  explicit SharedDevice(cl_device_id id)
      : device(std::make_shared<driver::opencl::Device>(driver::opencl::Context::of(id).get(), id)),
        programs(ProgramCache::of(*device)) {}

  std::shared_ptr<const driver::opencl::Device> device;
  /// Plans share programs only while someone holds this.
  std::shared_ptr<ProgramCache> programs;
};

}  // namespace

std::vector<DeviceInfo> list_devices() { return driver::opencl::all_devices(); }

DeviceInfo choose_device(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  if (devices.empty()) fail(ErrorCode::invalid_argument, "there are no devices to choose from");
  const std::string named = host::choice_or_default(choice);
  const std::string wanted = named.empty() ? "gpu" : lowercase(named);
  std::vector<std::string> others;
  for (const DeviceInfo& device : devices) {
    if (matches(device, wanted)) return device;
    others.push_back(fmt::format("{} ({}, {})", device.index, device.type, device.name));
  }
  if (named.empty()) return devices.front();
  fail(ErrorCode::invalid_argument, "no device matches {}{:?}; choose from {}",
       choice.empty() ? "FFTSMITH_DEVICE=" : "", named, fmt::join(others, ", "));
}

std::string host::choice_or_default(std::string_view choice) {
  return choice.empty() ? os::variable("FFTSMITH_DEVICE") : std::string(choice);
}

const driver::opencl::Device& host::shared_device(cl_device_id device) {
  // Never destroyed: as the process exits, the driver may be gone, or other threads still at work.
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<cl_device_id, SharedDevice>;
  const std::lock_guard lock(mutex);
  return *known.try_emplace(device, device).first->second.device;
}

}  // namespace fftsmith
