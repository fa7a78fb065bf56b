#include "tools/command/outline_request.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "fftsmith/plan.hpp"
#include "tools/common/devices.hpp"

namespace fftsmith::tools {
namespace {

DeviceInfo choose_device_or_suggest_profile(std::string_view choice) try {
  return choose_device(choice);
} catch (const std::runtime_error& error) {
  if (!choice.empty()) throw;
  throw std::runtime_error(fmt::format("{}; --profile gpu plans without a device", error.what()));
}

}  // namespace

void OutlineRequest::add_to(CLI::App& command) {
  add_shape(command, shape_);
  add_device_flag(command, device_);
  add_problem_flags(command, request_);
}

Outline OutlineRequest::outline() const {
  const Problem asked = problem();
  if (device_.empty() && !asked.options.profile.empty()) {
    return fftsmith::outline(asked.transform, asked.options);
  }
  return fftsmith::outline(choose_device_or_suggest_profile(device_).id, asked.transform,
                           asked.options);
}

}  // namespace fftsmith::tools
