#pragma once

// The kernel's side of the callbacks that are told a place.

#include <string>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// The statements that turn the offset `at` into `fftsmith_place place`.
Statements place_statements(Draft& draft, const Places& places);

/// The offset in memory of `place`, from the launch's first member.
std::string offset_of_place(const Places& places);

/// The call of a callback on a value at `place`. It declares the arguments.
std::string call_at_place(Draft& draft, const char* role, const Callback& callback,
                          const std::string& value);

/// Defines `pair_t name(io, at, v)`: the value `v` at an offset of a convolution's spectrum, after
/// the callback and any filter.
std::string define_spectrum_callback(Draft& draft, const Problem& problem);

}  // namespace fftsmith
