#pragma once

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// Elements that lie `apart` along an axis, and evenly apart in the tile. None do if that is 0.
struct Spacing {
  std::size_t axis = 0;
  Int apart = 0;
};

/// What `Spacing::apart` must be a multiple of.
Int spacing_unit(const Port& port, const Tile& tile, std::size_t axis);

/// Defines the function that moves one staged element, by its index along each axis, and returns
/// its name:
///
///   void tile_put(io, tile, line, x[, y...][, r], v)
///   complex_t tile_get(io, tile, line, x[, y...][, r])
///
/// Elements are in natural order, as in memory. With a Spacing, its axis's index is below `apart`,
/// and `r` times that is added to it.
std::string define_staging(Draft& draft, const Port& port, const Tile& tile, Spacing spacing = {});

/// The axes' names in the order of the staging functions' parameters.
std::string staging_indices(const Problem& problem);

/// A slot after the tile's swizzle, if it has one.
std::string swizzled(Draft& draft, const Tile& tile, const std::string& slot);

}  // namespace fftsmith
