#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith {

Event::Event(const Event& other) noexcept : event_(other.event_) {
  if (event_ != nullptr) clRetainEvent(event_);
}

Event::~Event() {
  if (event_ != nullptr) clReleaseEvent(event_);
}

void Event::wait() const {
  if (event_ != nullptr) driver::check(clWaitForEvents(1, &event_), "complete the transform");
}

Int driver::nanoseconds_between(const Event& first, const Event& last) {
  const auto stamp = [](const Event& event, cl_profiling_info name) {
    return query<cl_ulong>("read a time", clGetEventProfilingInfo, event.get(), name);
  };
  return static_cast<Int>(stamp(last, CL_PROFILING_COMMAND_END) -
                          stamp(first, CL_PROFILING_COMMAND_START));
}

}  // namespace fftsmith
