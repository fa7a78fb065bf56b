#pragma once

#include <string>
#include <vector>

#include "generator/kernel/step.hpp"
#include "generator/model/mirror.hpp"

namespace fftsmith {

/// A group's data is an array with one index for its lines and one for each radix: a digit. A pass
/// transforms one digit where it stands, from a digit of time into a digit of frequency, so passes
/// need nothing between them but a barrier, and reordering is left to the loads and stores.
struct Digit {
  std::string name{};
  /// Digits of one sequence make up a length: an axis's radices, or those of a convolution.
  std::size_t sequence = 0;
  /// Its place in the sequence.
  std::size_t rank = 0;
  Int radix = 1;
  /// Less than the radix where a real transform keeps half.
  Int extent = 1;
  /// Its weights in the sequence's time and frequency index.
  Int time = 1;
  Int frequency = 1;
  /// Its steps on the sides that are loaded and stored.
  Pitch load{};
  Pitch store{};
  /// Its step in the tile.
  Int stride = 0;
};

struct Pass {
  enum class Role {
    /// Decimation in time: twiddles, then the butterfly.
    dit,
    /// Decimation in frequency: the butterfly, then twiddles.
    dif,
    /// The one, the product with a filter's spectrum, and the other.
    convolve,
  };
  std::size_t digit = 0;
  Role role = Role::dit;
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
  /// The sequence that convolves a Factoring's prime, or 0. One more element follows its last.
  std::size_t prime_sequence = 0;
  /// In the order of execution.
  std::vector<Pass> passes{};
  /// Elements, with padding; 0 if the kernel works in registers alone.
  Int size = 0;
  Swizzle swizzle{};

  /// In the order of their ranks.
  [[nodiscard]] std::vector<Digit> digits_of(std::size_t sequence) const;
  [[nodiscard]] bool is_of_prime(const Digit& digit) const {
    return prime_sequence > 0 && digit.sequence == prime_sequence;
  }
};

/// Where the elements of a sequence lie in the tile, by their index in time or in frequency.
class Slots {
 public:
  /// `in_scalars` counts reals, which lie in pairs in the elements.
  Slots(const Tile& tile, std::size_t sequence, bool by_time, bool in_scalars = false);

  [[nodiscard]] Int operator()(Int index) const;
  [[nodiscard]] std::string text(const std::string& index) const;
  /// Multiples of this lie evenly apart; 0 if the sequence has but one element.
  [[nodiscard]] Int unit() const { return terms_.empty() ? 0 : terms_.back().below; }

 private:
  /// (index / below % extent) * stride.
  struct Term {
    Int below;
    Int extent;
    Int stride;
  };
  /// The least significant first. Digits that follow each other without padding are one.
  std::vector<Term> terms_;
};

/// "x" for the last axis of a kernel, "y" for the one before it, and "z".
std::string axis_name(const Problem& problem, std::size_t axis);

/// The digits and passes of a kernel. Its scheduler adds the strides and orders.
Tile tile_of(const Problem& problem, const KernelChoice& choice, Int lanes);

}  // namespace fftsmith
