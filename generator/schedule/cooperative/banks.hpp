#pragma once

#include "generator/emit/tile.hpp"
#include "generator/schedule/cooperative/footprint.hpp"

namespace fftsmith {

/// The kernel's tile, with the strides and orders that cause the fewest bank conflicts.
Tile tile_for_banks(const Problem& problem, const KernelChoice& choice, const Footprint& used,
                    const DeviceProfile& profile);

}  // namespace fftsmith
