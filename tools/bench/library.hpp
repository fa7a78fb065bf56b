#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "tools/bench/workspace.hpp"

namespace fftsmith::bench {

/// A library does not offer what was asked for, as opposed to failing at it.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Queues one run on the library's workspace. It owns the plan.
using Launch = std::function<void()>;

/// The device memory that a plan takes beside its data.
struct Memory {
  std::size_t scratch_bytes = 0;
  std::size_t table_bytes = 0;
};

/// One column of the benchmark.
struct Library {
  enum class Role { subject, copy, peer };

  std::string name{};
  std::string version{};
  Role role = Role::peer;
  std::shared_ptr<Workspace> workspace{};
  /// Plans an unscaled transform. It may overwrite the workspace's input and output.
  std::function<Launch(const Problem&)> plan{};
  // Only fftsmith has these.
  std::function<Launch(const Problem&)> plan_with_events{};
  std::function<Memory(const Problem&)> memory{};
};

}  // namespace fftsmith::bench
