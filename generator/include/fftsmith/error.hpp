#pragma once

#include <stdexcept>
#include <string>

#include "fftsmith/export.hpp"

namespace fftsmith {

/// Later releases may add codes.
enum class ErrorCode {
  invalid_transform,  ///< The description contradicts itself or passes a stated limit.
  invalid_argument,   ///< A handle, option, direction or profile name is wrong.
  invalid_buffer,     ///< A buffer is missing, too short, or overlaps another.
  no_double,          ///< Double precision on a device without fp64.
  does_not_fit,       ///< No plan meets the device's limits or the scratch cap.
  build_failed,       ///< The driver refused a kernel; the message holds the compiler's log.
  opencl_failed,      ///< An OpenCL call failed; see Error::opencl_status().
  invalid_tuning,     ///< Tuning records are damaged, or their file cannot be read or written.
  wrong_results,      ///< The driver failed the known-answer test.
  cuda_failed,        ///< CUDA's driver is missing, or a call of it failed.
};

/// What the library throws. The message names the cause and the way out.
class FFTSMITH_EXPORT Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, int opencl_status = 0)
      : std::runtime_error(message), code_(code), opencl_status_(opencl_status) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  /// The OpenCL status behind the error, or 0 if there is none.
  [[nodiscard]] int opencl_status() const noexcept { return opencl_status_; }

 private:
  ErrorCode code_;
  int opencl_status_;
};

}  // namespace fftsmith
