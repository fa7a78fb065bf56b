#pragma once

#include <optional>
#include "generator/emit/draft.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// Elements that lie `apart` along an axis, and evenly apart in the tile.
struct Spacing {
  std::size_t axis;
  Int apart;
};

/// What `Spacing::apart` must be a multiple of.
Int spacing_unit(const Problem& problem, const Tile& tile, std::size_t axis, bool stores);

/// Defines the function that moves one staged element, by its index along each axis:
///
///   void tile_put(io, tile, line, x[, y...][, r], v)
///   complex_t tile_get(io, tile, line, x[, y...][, r])
///
/// Elements are in natural order, as in memory.
/// With a Spacing, its axis's index is below `apart`, and `r` times that is added to it.
void define_staging(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores,
                    std::optional<Spacing> spacing = {});

/// The elements that staging moves along an axis.
Int staged_length(const Problem& problem, std::size_t axis, bool stores);

/// The axes' names in the order of the staging functions' parameters.
std::string staging_indices(const Problem& problem);

/// Defines `swizzled(slot)` if the tile has a swizzle, and applies it to an expression if so.
void define_swizzle(Draft& draft, const Tile& tile);
std::string swizzled(const Tile& tile, const std::string& slot);

/// Defines `rader_slot(m)`, the offset of element m of the convolution; the prime - 1 stands for
/// the element that the convolution leaves out.
void define_rader_slot(Draft& draft, const Tile& tile);

}  // namespace fftsmith
