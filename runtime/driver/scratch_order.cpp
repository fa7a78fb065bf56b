#include "runtime/driver/scratch_order.hpp"

#include <ranges>

namespace fftsmith::driver::opencl {

std::vector<cl_event> ScratchOrder::waits_for(const Queue& queue, bool in_order) {
  // Asking after an event takes time, so this many may be kept though they are over.
  constexpr std::size_t most_unasked = 8;
  while (users_.size() > most_unasked && progress_of(users_.front().done) != Progress::pending)
    users_.pop_front();

  std::vector<cl_event> waits;
  for (const User& user : std::views::reverse(users_)) {
    const bool same_queue = user.queue.get() == queue.get();
    if (!same_queue || !in_order) {
      const Progress progress = progress_of(user.done);
      // A user that failed must not fail the next, and may have ended before those ahead of it.
      if (progress == Progress::failed) continue;
      if (progress == Progress::pending) waits.push_back(user.done.get());
      if (progress == Progress::pending && !same_queue) user.queue.flush();
    }
    if (user.follows_the_others) break;
  }
  return waits;
}

void ScratchOrder::note(const Queue& queue, const Event& done) {
  users_.push_back({done, queue.retained(), true});
}

void ScratchOrder::note_abandoned(const Queue& queue) {
  if (const Event marker = queue.marker(); marker.get() != nullptr)
    users_.push_back({marker, queue.retained(), false});
}

}  // namespace fftsmith::driver::opencl
