#include "scratch.hpp"

#include "status.hpp"

namespace fftsmith::clfft {

Event Scratch::enqueue(const Plan& plan, cl_context context, cl_command_queue queue,
                       Direction direction, Buffers buffers, WaitList wait_for) {
  reserve(context, plan.scratch_bytes());
  buffers.scratch = buffer_;
  if (in_use()) {
    wait_for.emplace_back(last_use_);
    // A command that another queue waits for must have been submitted.
    if (queue != last_queue_.get()) check(clFlush(last_queue_.get()));
  }
  last_use_ = plan.enqueue(queue, direction, buffers, wait_for);
  if (queue != last_queue_.get()) {
    check(clRetainCommandQueue(queue));
    last_queue_.reset(queue);
  }
  return last_use_;
}

void Scratch::reserve(cl_context context, std::size_t bytes) {
  if (bytes <= bytes_) return;
  cl_int status = CL_SUCCESS;
  OwnedBuffer larger(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status));
  check(status);
  buffer_ = std::move(larger);
  bytes_ = bytes;
}

// A failed use counts as over: waiting for it would fail every later one.
bool Scratch::in_use() const {
  if (last_use_.get() == nullptr) return false;
  cl_int state = CL_COMPLETE;
  check(clGetEventInfo(last_use_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                       nullptr));
  return state > CL_COMPLETE;
}

}  // namespace fftsmith::clfft
