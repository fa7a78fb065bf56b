#pragma once

// What `plan` and `dump` share: they take the same arguments, and compile nothing.

#include <functional>
#include <string>

#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

/// What to plan for, beside a profile.
struct Target {
  std::string device;
  bool through_cuda = false;
};

Outline outline_of(const Problem& problem, const Target& target);

/// Adds SHAPE, --device and the problem's flags, and has the command call `show` with them.
void show_problem(CLI::App& command,
                  const std::function<void(const Problem&, const Target&)>& show);

}  // namespace fftsmith::tools
