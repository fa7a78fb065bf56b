#pragma once

#include <optional>

#include "generator/emit/pass_text.hpp"

namespace fftsmith {

/// The move between memory and the tile as a pass, in the order of memory. Finding an element's
/// place costs more than moving it, so an item moves several whose places lie evenly apart.
struct StagingText {
  PassText pass;
  /// Where those are in different lines: a plainer pass for the group that has spare lines.
  std::optional<PassText> for_last_group;
};

StagingText staging_text(Body& body, const Tile& tile, const KernelChoice& choice, bool stores);

}  // namespace fftsmith
