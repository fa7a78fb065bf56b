#pragma once

#include <concepts>

#include "clFFT.h"

namespace fftsmith::clfft {

/// Thrown to end a call with one of clFFT's statuses.
struct Refusal {
  clfftStatus status;
};

inline void require(bool condition, clfftStatus otherwise) {
  if (!condition) throw Refusal{otherwise};
}

/// What a caller's pointer points to.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr, CLFFT_INVALID_HOST_PTR);
  return *pointer;
}

/// The status for the exception in flight.
clfftStatus current_status() noexcept;

/// Runs the body of an exported function, which no exception may leave.
clfftStatus guarded(const std::invocable auto& body) noexcept {
  try {
    body();
    return CLFFT_SUCCESS;
  } catch (...) {
    return current_status();
  }
}

}  // namespace fftsmith::clfft
