#pragma once

#include <atomic>
#include <cstddef>

namespace fftsmith::test {

/// While it lives, counts what this process asks of OpenCL, and can play a stricter driver.
/// It works by defining some OpenCL functions in the test program, ahead of the loader's.
struct Spy {
  Spy();
  ~Spy();
  Spy(const Spy&) = delete;
  Spy& operator=(const Spy&) = delete;

  std::atomic<std::size_t> allocated_bytes = 0;
  std::atomic<std::size_t> launches = 0;
  /// From source or from a binary.
  std::atomic<std::size_t> builds = 0;
  /// If above 0, compiled kernels allow only so many work-items, whatever the device says.
  std::size_t kernel_group_limit = 0;
};

}  // namespace fftsmith::test
