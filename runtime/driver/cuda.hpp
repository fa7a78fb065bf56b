#pragma once

// The driver layer on CUDA. NVIDIA's OpenCL compiles a kernel's text to PTX, and CUDA runs that.

#include "fftsmith/cuda.hpp"
#include "runtime/driver/driver.hpp"

namespace fftsmith::driver::cuda {

/// The device in its primary context.
SharedDevice device_at(int ordinal);

/// Calls `enqueue` with a caller's stream of such a device. If the stream is being captured, the
/// graph keeps `plan` alive.
void on_stream(const Device& device, fftsmith::cuda::Stream handle,
               const std::shared_ptr<const void>& plan,
               const std::function<void(const Queue&)>& enqueue);

}  // namespace fftsmith::driver::cuda
