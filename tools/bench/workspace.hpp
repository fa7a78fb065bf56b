#pragma once

#include <cstddef>
#include <span>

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

}  // namespace fftsmith::bench
