#include "runtime/opencl.hpp"

#include <fmt/format.h>

#include "fftsmith/error.hpp"
#include "fftsmith/handles.hpp"

namespace fftsmith {
namespace {

const char* meaning_of(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
      return " (the device has no room for the buffer)";
    case CL_OUT_OF_RESOURCES:
      return " (the device is out of resources)";
    case CL_OUT_OF_HOST_MEMORY:
      return " (the host is out of memory)";
    case CL_INVALID_CONTEXT:
    case CL_INVALID_DEVICE:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_EVENT:
    case CL_INVALID_EVENT_WAIT_LIST:
      return " (a handle is not valid, or belongs to another context)";
    default:
      return "";
  }
}

}  // namespace

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  throw Error(ErrorCode::opencl_failed,
              fmt::format("cannot {}: OpenCL status {}{}", action, status, meaning_of(status)),
              status);
}

Event::Event(const Event& other) noexcept : event_(other.event_) {
  if (event_ != nullptr) clRetainEvent(event_);
}

Event::~Event() {
  if (event_ != nullptr) clReleaseEvent(event_);
}

void Event::wait() const {
  if (event_ != nullptr) check(clWaitForEvents(1, &event_), "complete the transform");
}

}  // namespace fftsmith
