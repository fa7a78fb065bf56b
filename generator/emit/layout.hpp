#pragma once

#include "generator/emit/tile.hpp"

namespace fftsmith {

/// The kernel's tile, with the strides and orders that cause the fewest conflicts: between memory
/// banks for cooperating work-items, between cache sets for lanes.
Tile lay_out(const FftKernel& kernel, const DeviceProfile& profile);

}  // namespace fftsmith
