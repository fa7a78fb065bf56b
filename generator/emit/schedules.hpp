#pragma once

#include "generator/emit/draft.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// The body of a kernel whose work-items share each pass's butterflies, with barriers between.
Writer cooperative_body(Draft& draft, const Tile& tile, const KernelChoice& choice);

/// The body of a kernel of one work-item, which gives each line a lane of its vectors.
Writer lanes_body(Draft& draft, const Tile& tile, const KernelChoice& choice);

}  // namespace fftsmith
