#pragma once

#include <vector>

#include "generator/model/profile.hpp"
#include "generator/plan/step.hpp"

namespace fftsmith {

/// The largest prime that gets a butterfly of its own, at a cost that grows with its square.
Int largest_butterfly_prime(Precision precision, const DeviceProfile& profile);

/// The promising ways to transform a length inside a kernel; none if its primes are too large.
/// A real first pass holds half as much, so its radix may be twice as large.
std::vector<Factoring> factorings(Int length, bool real, bool may_use_rader, Precision precision,
                                  const DeviceProfile& profile);

}  // namespace fftsmith
