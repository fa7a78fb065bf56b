#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith {

Event::Event(const Event& other) noexcept : event_(other.event_) {
  if (event_ != nullptr) clRetainEvent(event_);
}

Event::~Event() {
  if (event_ != nullptr) clReleaseEvent(event_);
}

void Event::wait() const {
  if (event_ != nullptr)
    driver::opencl::check(clWaitForEvents(1, &event_), "complete the transform");
}

}  // namespace fftsmith
