#pragma once

#include <deque>
#include <vector>

#include "fftsmith/handles.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

/// Makes the enqueues that share a scratch buffer run one after another, on whatever queues. It is
/// for one thread at a time.
class ScratchOrder {
 public:
  /// What the next user has to wait for, beyond what its queue sees to.
  [[nodiscard]] std::vector<cl_event> waits_for(cl_command_queue queue, bool in_order);

  /// Notes a user that waited for those events.
  void note(cl_command_queue queue, const Event& done);
  /// Notes a user that the driver refused. The steps that it had accepted will still run.
  void note_abandoned(cl_command_queue queue);

 private:
  struct User {
    Event done;
    OwnedQueue queue;
    /// Unless it fails, it ends after every earlier user.
    bool follows_the_others;
  };

  void add(cl_command_queue queue, const Event& done, bool follows_the_others);

  /// The oldest first.
  std::deque<User> users_;
};

}  // namespace fftsmith
