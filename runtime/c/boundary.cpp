#include "boundary.hpp"

#include <exception>
#include <new>

namespace fftsmith::c {
namespace {

// Holding the exception keeps its message alive without an allocation, which could fail too.
struct Failure {
  std::exception_ptr exception{};
  const char* message = "";
  int opencl_status = 0;
};

thread_local Failure last_failure;

fftsmith_status to_status(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_transform:
      return FFTSMITH_INVALID_TRANSFORM;
    case ErrorCode::invalid_tuning:
      return FFTSMITH_INVALID_TUNING;
    case ErrorCode::invalid_argument:
      return FFTSMITH_INVALID_ARGUMENT;
    case ErrorCode::invalid_buffer:
      return FFTSMITH_INVALID_BUFFER;
    case ErrorCode::no_double:
      return FFTSMITH_NO_DOUBLE;
    case ErrorCode::does_not_fit:
      return FFTSMITH_DOES_NOT_FIT;
    case ErrorCode::build_failed:
      return FFTSMITH_BUILD_FAILED;
    case ErrorCode::opencl_failed:
      return FFTSMITH_OPENCL_FAILED;
    case ErrorCode::wrong_results:
      return FFTSMITH_WRONG_RESULTS;
    case ErrorCode::cuda_failed:
      return FFTSMITH_CUDA_FAILED;
  }
  return FFTSMITH_INTERNAL_ERROR;
}

}  // namespace

fftsmith_status record_failure() noexcept {
  last_failure = {.exception = std::current_exception(), .message = "unknown exception"};
  try {
    throw;
  } catch (const Error& error) {
    last_failure.message = error.what();
    last_failure.opencl_status = error.opencl_status();
    return to_status(error.code());
  } catch (const std::bad_alloc&) {
    last_failure.message = "out of host memory";
    return FFTSMITH_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    last_failure.message = error.what();
    return FFTSMITH_INTERNAL_ERROR;
  } catch (...) {
    return FFTSMITH_INTERNAL_ERROR;
  }
}

void refuse(const std::string& message) { throw Error(ErrorCode::invalid_argument, message); }

void refuse_enumerator(const char* type, int value) {
  refuse(std::to_string(value) + " is not a value of " + type);
}

void note_role(fftsmith_role role, unsigned& seen) {
  static constexpr std::array names{"INPUT",   "OUTPUT",    "INPUT_IMAG", "OUTPUT_IMAG",
                                    "SCRATCH", "LOAD_DATA", "STORE_DATA", "SPECTRUM"};
  const char* const name = choose(role, "fftsmith_role", names);
  if ((seen & 1U << role) != 0)
    refuse(std::string("two buffers have the role FFTSMITH_BUFFER_") + name);
  seen |= 1U << role;
}

Direction to_direction(fftsmith_direction direction) {
  return to_enum(direction, "fftsmith_direction", Direction::inverse);
}

Precision to_precision(fftsmith_precision precision) {
  return to_enum(precision, "fftsmith_precision", Precision::float64);
}

Placement to_placement(fftsmith_placement placement) {
  return to_enum(placement, "fftsmith_placement", Placement::in_place);
}

}  // namespace fftsmith::c

const char* fftsmith_last_error() { return fftsmith::c::last_failure.message; }

int fftsmith_last_opencl_status() { return fftsmith::c::last_failure.opencl_status; }
