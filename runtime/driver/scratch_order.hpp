#pragma once

#include <deque>
#include <vector>

#include "runtime/driver/opencl.hpp"

namespace fftsmith::driver::opencl {

/// Makes the enqueues that share a scratch buffer run one after another, on whatever queues. It is
/// for one thread at a time.
class ScratchOrder {
 public:
  /// What the next user has to wait for, beyond what its queue sees to.
  [[nodiscard]] std::vector<cl_event> waits_for(const Queue& queue, bool in_order);

  /// Notes a user that waited for those events.
  void note(const Queue& queue, const Event& done);
  /// Notes a user that the driver refused. The steps that it had accepted will still run.
  void note_abandoned(const Queue& queue);

 private:
  struct User {
    Event done;
    Queue queue;
    /// Unless it fails, it ends after every earlier user.
    bool follows_the_others;
  };

  /// The oldest first.
  std::deque<User> users_;
};

}  // namespace fftsmith::driver::opencl
