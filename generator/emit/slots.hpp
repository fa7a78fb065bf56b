#pragma once

#include <optional>
#include "generator/emit/draft.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// Elements that lie `apart` along an axis, and evenly apart in the tile.
struct Turn {
  std::size_t axis;
  Int apart;
};

/// What `Turn::apart` must be a multiple of.
Int turn_unit(const Problem& problem, const Tile& tile, std::size_t axis, bool stores);

/// Defines the function that moves one staged element, by its index along each axis:
///
///   void tile_put(line, x[, y...][, turn], v)      complex_t tile_get(line, x[, y...][, turn])
///
/// `line` points to the line's start in the tile. Elements are in natural order, as in memory.
/// With a Turn, its axis's index is below `apart`, and `turn` times that is added to it.
void define_staging(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores,
                    std::optional<Turn> turn = {});

/// The elements that staging moves along an axis.
Int staged_length(const Problem& problem, std::size_t axis, bool stores);

/// The axes' names in the order of the staging functions' parameters.
std::string staging_indices(const Problem& problem);

/// Defines `rader_slot(m)`, the offset of element m of the convolution; the prime - 1 stands for
/// the element that the convolution leaves out.
void define_rader_slot(Draft& draft, const Tile& tile);

}  // namespace fftsmith
