#include "runtime/scratch_order.hpp"

#include <ranges>

namespace fftsmith {
namespace {

/// Asking after an event takes time, so this many may be kept though they are over.
constexpr std::size_t most_users_unasked = 8;

cl_int status_of(const Event& event) {
  return query<cl_int>("query an event", clGetEventInfo, event.get(),
                       cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

}  // namespace

std::vector<cl_event> ScratchOrder::waits_for(cl_command_queue queue, bool in_order) {
  while (users_.size() > most_users_unasked && status_of(users_.front().done) <= CL_COMPLETE)
    users_.pop_front();

  std::vector<cl_event> waits;
  for (const User& user : std::views::reverse(users_)) {
    const bool same_queue = user.queue.get() == queue;
    if (!same_queue || !in_order) {
      const cl_int status = status_of(user.done);
      // A user that failed must not fail the next, and may have ended before those ahead of it.
      if (status < CL_COMPLETE) continue;
      if (status > CL_COMPLETE) waits.push_back(user.done.get());
      if (status > CL_COMPLETE && !same_queue) check(clFlush(user.queue.get()), "flush a queue");
    }
    if (user.follows_the_others) break;
  }
  return waits;
}

void ScratchOrder::note(cl_command_queue queue, const Event& done) { add(queue, done, true); }

void ScratchOrder::note_abandoned(cl_command_queue queue) {
  cl_event marker = nullptr;
  if (clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker) == CL_SUCCESS)
    add(queue, Event(marker), false);
}

void ScratchOrder::add(cl_command_queue queue, const Event& done, bool follows_the_others) {
  check(clRetainCommandQueue(queue), "retain the queue");
  users_.push_back({done, OwnedQueue(queue), follows_the_others});
}

}  // namespace fftsmith
