#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "tools/bench/signal.hpp"

namespace fftsmith::bench {

/// Three buffers of one size in the memory of one API, reused by every row.
class Workspace {
 public:
  enum Slot { pristine, input, output, slot_count };

  virtual ~Workspace() = default;

  /// Brings `pristine` up to date.
  void load(const Signal& signal) {
    if (loaded_version_ != signal.version()) write(pristine, signal.bytes());
    loaded_version_ = signal.version();
  }

  /// Queues a copy of the start of `pristine` to `input`.
  virtual void restore_input(std::size_t bytes) = 0;
  /// Queues a fill of the start of `output` with NaN, so that an unwritten result shows.
  virtual void poison_output(std::size_t bytes) = 0;
  virtual void read(Slot slot, std::size_t offset, std::span<std::byte> to) = 0;
  /// Waits for all queued work.
  virtual void finish() = 0;

 protected:
  static constexpr unsigned char nan_byte = 0xff;

  virtual void write(Slot slot, std::span<const std::byte> from) = 0;

 private:
  std::size_t loaded_version_ = 0;
};

inline Workspace::Slot result_slot(const Transform& transform) {
  return transform.placement == Placement::in_place ? Workspace::input : Workspace::output;
}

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
  /// How long its threads may spin after a run, taking the cores from the next library.
  std::chrono::milliseconds spin{};
};

}  // namespace fftsmith::bench
