#pragma once

namespace fftsmith::test {

/// While it lives, answers for MPI whether that takes device pointers, and counts the messages that
/// this rank sends and receives. It works by defining MPI's functions ahead of the library's.
struct CudaSpy {
  /// It says yes only where that is safe: if MPI does, or the device is the simulator.
  explicit CudaSpy(bool wants_aware);
  ~CudaSpy();
  CudaSpy(const CudaSpy&) = delete;
  CudaSpy& operator=(const CudaSpy&) = delete;

  bool is_aware;
  int messages = 0;
  int on_device = 0;
};

}  // namespace fftsmith::test
