#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <span>

#include "tools/bench/sizes.hpp"

namespace fftsmith::bench {

/// What a transform should give, packed and row-major, in double or long double.
template <class Exact>
struct Expected {
  std::shared_ptr<std::complex<Exact>> values{};
  /// As in the oracle's `Expectation`.
  Exact least_energy = 0;
};

/// Asks the oracle about the input that starts at `input`. A DFT, unscaled and neither padded nor
/// cropped, is put to it line by line on every core, since one member may take gigabytes.
template <class Exact>
Expected<Exact> expect(const Transform& transform, Direction direction,
                       std::span<const std::byte> input);

}  // namespace fftsmith::bench
