#pragma once

#include "generator/emit/draft.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// Writes the loops that move a group's lines between memory and the lanes of the tile. They use
/// `places`, which locates each line, and `first_line`.
void write_lanes_staging(Writer& out, Draft& draft, const Tile& tile, const KernelChoice& choice,
                         bool stores);

}  // namespace fftsmith
