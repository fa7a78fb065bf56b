#pragma once

#include <string>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// The user's source, with `fftsmith_load` and `fftsmith_store` as the ways into it. Its names and
/// macros are kept from colliding with those of `own_source`, which follows. Empty without
/// callbacks.
std::string callback_prelude(const Problem& problem, const std::string& own_source);

}  // namespace fftsmith
