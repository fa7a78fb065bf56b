#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/model/profile.hpp"
#include "generator/plan/step.hpp"

namespace fftsmith {

/// A group's data is an array with one index for its lines and one for each radix: a digit. A pass
/// transforms one digit where it stands, from a digit of time into a digit of frequency, so passes
/// need nothing between them but a barrier, and reordering is left to the loads and stores.
struct Digit {
  std::string name{};
  /// Digits of one sequence make up a length: an axis's radices, or those of Rader's convolution.
  std::size_t sequence = 0;
  /// Its place in the sequence.
  std::size_t rank = 0;
  Int radix = 1;
  /// Less than the radix where a real transform keeps half.
  Int extent = 1;
  /// Its weights in the sequence's time and frequency index.
  Int time = 1;
  Int frequency = 1;
  /// Its steps on the problem's sides.
  Pitch in{};
  Pitch out{};
  /// Its step in the tile.
  Int stride = 0;
};

struct Pass {
  enum class Role {
    /// Twiddles, then the butterfly.
    forward,
    /// The butterfly, then twiddles.
    mirrored,
    /// Forward, the product with a filter's spectrum, and mirrored.
    convolve,
  };
  std::size_t digit = 0;
  Role role = Role::forward;
  /// It reads or writes global memory instead of the tile.
  bool loads = false;
  bool stores = false;
  /// The other digits, in the order that work-items take them: the fastest first.
  std::vector<std::size_t> order{};
};

/// Moves elements between banks without padding: higher bits of a slot flip its lowest ones.
struct Swizzle {
  std::vector<int> shifts{};
  Int mask = 0;

  [[nodiscard]] Int operator()(Int slot) const {
    Int flips = 0;
    for (const int shift : shifts) flips ^= slot >> shift;
    return slot ^ (flips & mask);
  }
};

struct Tile {
  /// Digit 0 counts lines, or vectors of lines, and has sequence 0. Axis i has sequence i + 1.
  std::vector<Digit> digits{};
  std::optional<std::size_t> rader_sequence{};
  /// In the order of execution.
  std::vector<Pass> passes{};
  /// Elements, with padding; 0 if the kernel works in registers alone.
  Int size = 0;
  Swizzle swizzle{};

  /// In the order of their ranks.
  [[nodiscard]] std::vector<Digit> digits_of(std::size_t sequence) const;
  /// Where Rader's algorithm keeps element 0, from the start of the convolved elements.
  [[nodiscard]] Int rader_zero_slot() const;
};

/// "x" for the last axis of a kernel, "y" for the one before it, and "z".
std::string axis_name(const Problem& problem, std::size_t axis);

/// The digits and passes of a kernel. lay_out() adds the strides and orders.
Tile tile_of(const FftKernel& kernel, Int lanes);

}  // namespace fftsmith
