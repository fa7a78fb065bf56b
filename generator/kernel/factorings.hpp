#pragma once

#include <vector>

#include "generator/kernel/scheduler.hpp"

namespace fftsmith {

using Radices = std::vector<Int>;

/// The promising radices for a length; none if its primes are too large for butterflies.
/// A real first pass holds half as much, so its radix may be twice as large.
std::vector<Radices> radix_lists(Int length, bool real, const Limits& limits);

/// Whether radices from anywhere make up the length, each with a butterfly.
bool are_radices_of(Int length, const Radices& radices, const Limits& limits);

}  // namespace fftsmith
