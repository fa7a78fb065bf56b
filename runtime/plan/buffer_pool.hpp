#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "runtime/driver/scratch_order.hpp"

namespace fftsmith {

/// Copies of a buffer that no two enqueues may use at once: a plan's scratch, or the counters of
/// its shared launches. It is for one thread at a time.
class BufferPool {
 public:
  struct Loan {
    cl_mem memory = nullptr;
    /// Null if its queue alone keeps its users apart.
    driver::ScratchOrder* order = nullptr;
  };

  /// Makes the first copy now, and others when they are needed.
  BufferPool(std::function<driver::Memory()> make, std::size_t most_copies);

  [[nodiscard]] cl_mem first() const { return copies_.front().memory.get(); }

  /// A copy that is free by the time that the queue gets to it, unless all are in use.
  Loan borrow(const driver::Queue& queue, bool in_order);

 private:
  struct Copy {
    driver::Memory memory;
    driver::ScratchOrder order{};
  };

  std::function<driver::Memory()> make_;
  std::size_t most_copies_;
  std::deque<Copy> copies_;
  /// The first queue, if it is in order, keeps the first copy and so is spared an event at each
  /// enqueue, which costs as much as a small transform.
  std::optional<driver::Queue> owner_;
  std::size_t loans_ = 0;
};

}  // namespace fftsmith
