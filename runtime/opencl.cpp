#include "runtime/opencl.hpp"

#include <fmt/format.h>

#include "fftsmith/error.hpp"

namespace fftsmith {
namespace {

const char* meaning_of(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
      return " (the device has no room for the buffer)";
    case CL_OUT_OF_RESOURCES:
      return " (the device is out of resources; if it refuses a kernel, lower max_local_bytes or "
             "max_group_size)";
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

bool GrowingBuffer::reserve(cl_context context, std::size_t bytes) {
  if (bytes <= bytes_) return false;
  // The device may have room for only one of the two.
  *this = {};
  const std::size_t whole = (bytes + unit - 1) / unit * unit;
  memory_ = create<OwnedMemory>("allocate a buffer", clCreateBuffer, context,
                                cl_mem_flags{CL_MEM_READ_WRITE}, whole, nullptr);
  bytes_ = whole;
  return true;
}

}  // namespace fftsmith
