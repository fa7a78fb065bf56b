#include "status.hpp"

#include <cstdio>
#include <new>

#include "fftsmith/error.hpp"

namespace fftsmith::clfft {
namespace {

clfftStatus status_of(const Error& error) {
  switch (error.code()) {
    case ErrorCode::invalid_transform:
      return CLFFT_INVALID_PLAN;
    case ErrorCode::invalid_tuning:
    case ErrorCode::invalid_argument:
      return CLFFT_INVALID_ARG_VALUE;
    case ErrorCode::invalid_buffer:
      return error.opencl_status() == CL_INVALID_CONTEXT ? CLFFT_INVALID_CONTEXT
                                                         : CLFFT_INVALID_BUFFER_SIZE;
    case ErrorCode::no_double:
      return CLFFT_DEVICE_NO_DOUBLE;
    case ErrorCode::does_not_fit:
      return CLFFT_OUT_OF_RESOURCES;
    case ErrorCode::build_failed:
      return CLFFT_BUILD_PROGRAM_FAILURE;
    case ErrorCode::wrong_results:
    case ErrorCode::cuda_failed:
      return CLFFT_INVALID_DEVICE;
    case ErrorCode::opencl_failed:
      return static_cast<clfftStatus>(error.opencl_status());
  }
  return CLFFT_BUGCHECK;
}

// clFFT's interface has no place for a message, so it goes where clFFT's build logs went.
void report(const std::exception& error) { std::fprintf(stderr, "fftsmith: %s\n", error.what()); }

}  // namespace

clfftStatus current_status() noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const Error& error) {
    report(error);
    return status_of(error);
  } catch (const std::bad_alloc&) {
    return CLFFT_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    report(error);
    return CLFFT_BUGCHECK;
  } catch (...) {
    return CLFFT_BUGCHECK;
  }
}

}  // namespace fftsmith::clfft
