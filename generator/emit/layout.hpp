#pragma once

#include <optional>

#include "generator/emit/tile.hpp"

// What schedulers lay out a tile with.
namespace fftsmith {

/// Of a tile's digits, the fastest first. Those of extent 1 are left out.
using Order = std::vector<std::size_t>;

constexpr std::size_t no_digit = ~std::size_t{0};

/// As they lie in a side's memory.
Order memory_order(const Tile& tile, const Port& port, std::size_t excluded = no_digit);

/// Sequences nest as their axes do on the problem's `in` side, and the lines as if they lay
/// `line_distance` apart. Within a sequence, digits come in the order of time; or, `by_frequency`,
/// those up to `current`, which is left out, come first and in the order of frequency.
Order tile_order(const Tile& tile, const Problem& problem, Int line_distance, bool by_frequency,
                 std::size_t current = no_digit);

/// Each stride is the least that clears the digits inside it and has its residue, if it has one.
struct Padding {
  Padding(const Tile& tile, Int of) : modulus(of), residues(tile.digits.size()) {}

  Int modulus;
  std::vector<std::optional<Int>> residues;
};

/// Sets the digits' strides and the tile's size.
void assign_strides(Tile& tile, const Order& nesting, const Padding& padding);

}  // namespace fftsmith
