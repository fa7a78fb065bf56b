#pragma once

#include <string>

#include "fftsmith/outline.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

/// As choose_device(), but none for a profile with no --device, which needs no OpenCL.
std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options);

/// The arguments that `plan` and `dump` share.
class OutlineRequest {
 public:
  /// Adds SHAPE, --device and the problem's flags to a command that this object outlives.
  void add_to(CLI::App& command);

  [[nodiscard]] Problem problem() const { return request_.for_shape(shape_); }
  [[nodiscard]] Outline outline() const;

 private:
  Shape shape_;
  std::string device_;
  Request request_;
};

}  // namespace fftsmith::tools
