#pragma once

#include <atomic>
#include <cstddef>
#include <optional>

#include "fftsmith/untyped.hpp"

namespace fftsmith::test {

/// While it lives, counts what this process asks of OpenCL, and makes the device pose as another.
/// It works by defining some OpenCL functions in the test program, ahead of the loader's.
struct Spy {
  explicit Spy(bool shares);
  ~Spy();
  Spy(const Spy&) = delete;
  Spy& operator=(const Spy&) = delete;

  bool shares_host_memory;
  std::optional<std::size_t> max_buffer_bytes;
  /// The upload that brings this down to 0 fails.
  std::atomic<long> uploads_to_failure = 0;

  std::atomic<std::size_t> contexts = 0;
  std::atomic<std::size_t> builds = 0;
  std::atomic<std::size_t> kernels = 0;
  /// Buffers in the caller's memory, and the bytes of those in the driver's.
  std::atomic<std::size_t> wrapped_buffers = 0;
  std::atomic<std::size_t> pinned_bytes = 0;
  std::atomic<std::size_t> device_bytes = 0;
  std::atomic<std::size_t> uploads = 0;
  std::atomic<std::size_t> downloads = 0;
};

/// With the device that FFTSMITH_TEST_DEVICE names.
HostOptions on_test_device(HostOptions options = {});

}  // namespace fftsmith::test
