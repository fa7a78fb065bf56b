#pragma once

#include <string>

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

// The text of Rader's algorithm; kernel/rader.hpp plans it. The prime's elements but element 0 lie
// in the order of a generator's powers, as the tile's prime sequence, and are convolved there.
namespace fftsmith {

/// The table of each staged element's slot.
Table rader_slots(const Tile& tile, bool by_time, bool in_scalars);

/// The slot of the convolution's element `m`; the prime - 1 stands for element 0.
std::string rader_slot(Draft& draft, const Tile& tile);

/// The table that the convolution multiplies by.
Table rader_spectrum(const Problem& problem, Int prime);

/// The statements of that `product`, which also see to element 0.
Statements rader_product(Draft& draft, const Tile& tile, const std::string& product);

}  // namespace fftsmith
