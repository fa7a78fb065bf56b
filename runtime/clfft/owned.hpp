#pragma once

#include <memory>

#include "clFFT.h"

namespace fftsmith::clfft {

template <auto release>
struct Releaser {
  void operator()(auto handle) const { release(handle); }
};

// Each holds one reference to an OpenCL object.
using OwnedBuffer = std::unique_ptr<_cl_mem, Releaser<clReleaseMemObject>>;
using OwnedContext = std::unique_ptr<_cl_context, Releaser<clReleaseContext>>;
using OwnedQueue = std::unique_ptr<_cl_command_queue, Releaser<clReleaseCommandQueue>>;

}  // namespace fftsmith::clfft
