#pragma once

// The callbacks that a check adds to a transform. Those of the form `memory` load and store as the
// kernel would. Those of the form `place` negate about half of the values, by their coordinates.

#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {

/// The problem's transform, with callbacks of its form on each side that can take them.
Transform with_callbacks(const Problem& problem);

/// What a callback of the form `place` does to a side's packed values.
template <class Real>
void negate_some(Values<Real>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (static_cast<std::uint32_t>(i * 2654435761U) >> 31 != 0) values[i] = -values[i];
  }
}

}  // namespace fftsmith::verify
