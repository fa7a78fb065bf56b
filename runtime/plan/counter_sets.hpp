#pragma once

#include <deque>
#include <optional>

#include "runtime/driver/scratch_order.hpp"

namespace fftsmith {

/// The counters of a plan's shared launches. Launches that may run at once need a set each. It is
/// for one thread at a time.
class CounterSets {
 public:
  struct Loan {
    cl_mem memory = nullptr;
    /// Null if its queue alone keeps its users apart.
    driver::ScratchOrder* order = nullptr;
  };

  /// Allocates the first set, which is all that one queue in order needs.
  void prepare(const driver::Context& context);
  [[nodiscard]] cl_mem first() const { return first_.get(); }

  /// A set that is free by the time that the queue gets to it, unless very many are in use.
  Loan borrow(const driver::Context& context, const driver::Queue& queue, bool in_order);

 private:
  struct Set {
    driver::Memory memory;
    driver::ScratchOrder order{};
  };

  driver::Memory first_;
  /// The first queue in order keeps the first set, and so is spared an event at each enqueue.
  std::optional<driver::Queue> owner_;
  std::deque<Set> others_;
  std::size_t next_ = 0;
};

}  // namespace fftsmith
