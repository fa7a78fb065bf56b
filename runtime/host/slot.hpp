#pragma once

#include <cstddef>

#include "runtime/host/piece_plan.hpp"

namespace fftsmith::host {

/// The buffers of one piece in flight. With a queue of its own, its transfers overlap the work of
/// another. The host's side is pinned memory, or the device's own buffers if it shares the host's.
class Slot {
 public:
  Slot(const PiecePlan& plan, bool shares_memory);

  /// The host may use these, except between start() and the end of wait().
  [[nodiscard]] std::byte* input() const { return input_.mapping.get(); }
  [[nodiscard]] std::byte* output() const { return output_.mapping.get(); }

  /// Queues the piece's upload, transform and download.
  void start(Direction direction, const Piece& piece);
  void wait() const;

 private:
  struct Side {
    std::size_t bytes = 0;
    driver::Memory on_device{};
    driver::Memory on_host{};
    driver::opencl::Mapping mapping{};
  };

  [[nodiscard]] Side allocate(std::size_t bytes) const;
  void map();

  const PiecePlan& plan_;
  bool shares_memory_;
  /// It ends last, and waits for the work on the buffers.
  driver::opencl::Queue queue_;
  Side input_;
  Side output_;
  Event computed_;
  Event downloaded_;
};

}  // namespace fftsmith::host
