#include "tools/command/outline_request.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "fftsmith/plan.hpp"

namespace fftsmith::tools {

std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options) try {
  if (choice.empty() && !options.profile.empty()) return std::nullopt;
  return choose_device(choice);
} catch (const std::runtime_error& error) {
  if (!choice.empty()) throw;
  throw std::runtime_error(fmt::format("{}; --profile gpu plans without a device", error.what()));
}

void OutlineRequest::add_to(CLI::App& command) {
  add_shape(command, shape_);
  add_device_flag(command, device_);
  add_problem_flags(command, request_);
}

Outline OutlineRequest::outline() const {
  Problem asked = problem();
  asked.options.fold_pieces = true;
  const std::optional<DeviceInfo> device = device_to_plan_for(device_, asked.options);
  return device ? fftsmith::outline(device->id, asked.transform, asked.options)
                : fftsmith::outline(asked.transform, asked.options);
}

}  // namespace fftsmith::tools
