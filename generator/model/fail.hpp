#pragma once

#include <fmt/format.h>

#include <utility>

#include "fftsmith/error.hpp"

namespace fftsmith {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// Refuses a number that was cast to an enumeration, whose values run from 0 to `last`.
template <class Enumeration>
void check_enumerator(Enumeration value, Enumeration last, ErrorCode code, const char* name) {
  if (value < Enumeration{} || value > last)
    fail(code, "{} is not a value of {}", static_cast<int>(value), name);
}

}  // namespace fftsmith
