#pragma once

#include <cstddef>

#include "fftsmith/plan.hpp"
#include "owned.hpp"

namespace fftsmith::clfft {

/// The temporary buffer of a plan whose caller supplies none. It is allocated on first use, and
/// its users run one after another, on whatever queues.
class Scratch {
 public:
  Event enqueue(const Plan& plan, cl_context context, cl_command_queue queue, Direction direction,
                Buffers buffers, WaitList wait_for);

 private:
  void reserve(cl_context context, std::size_t bytes);
  [[nodiscard]] bool in_use() const;

  OwnedBuffer buffer_;
  std::size_t bytes_ = 0;
  Event last_use_;
  OwnedQueue last_queue_;
};

}  // namespace fftsmith::clfft
