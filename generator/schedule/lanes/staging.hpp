#pragma once

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// Writes the loops that move a group's lines between memory and the lanes of the tile. They use
/// `places`, which locates each line, and `lines_here` if some lanes may be spare.
void write_lanes_staging(Body& body, const Tile& tile, bool stores);

}  // namespace fftsmith
