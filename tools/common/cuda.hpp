#pragma once

// What a user of CUDA would take from its toolkit, which the tools are built without.

#include <cstddef>
#include <memory>
#include <span>

#include "fftsmith/devices.hpp"

namespace fftsmith::driver::cuda {
class Context;
}  // namespace fftsmith::driver::cuda

namespace fftsmith::tools {

/// That of --cuda. CUDA_VISIBLE_DEVICES chooses which card it is.
constexpr int first_cuda_device = 0;

/// Its name and type, and no OpenCL device.
DeviceInfo describe_cuda_device();

/// Device memory. Its work goes on the default stream.
class CudaBuffer {
 public:
  explicit CudaBuffer(std::size_t bytes, int device = first_cuda_device);

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  /// Between any two places in it, in another such buffer or on the host. It does not wait.
  void start_copy(void* to, const void* from, std::size_t bytes) const;
  void start_fill(unsigned char value, std::size_t bytes) const;
  void write(std::span<const std::byte> from) const;
  void read(std::size_t offset, std::span<std::byte> to) const;
  /// Waits for the stream.
  void finish() const;

 private:
  std::shared_ptr<const driver::cuda::Context> context_;
  std::shared_ptr<void> memory_;
};

}  // namespace fftsmith::tools
