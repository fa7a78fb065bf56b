#pragma once

#include <string>

#include "fftsmith/outline.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

/// The arguments that `plan` and `dump` share.
class OutlineRequest {
 public:
  /// Adds SHAPE, --device and the problem's flags to a command that this object outlives.
  void add_to(CLI::App& command);

  [[nodiscard]] Problem problem() const { return request_.for_shape(shape_); }
  /// Plans for the device; given --profile and no --device, without calling OpenCL.
  [[nodiscard]] Outline outline() const;

 private:
  Shape shape_;
  std::string device_;
  Request request_;
};

}  // namespace fftsmith::tools
