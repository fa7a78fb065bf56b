#pragma once

#include <string>
#include <vector>

#include "generator/emit/body.hpp"
#include "generator/emit/link_text.hpp"

namespace fftsmith {

/// A side's chain of links for a whole `complex_t`, which holds one element of each of the lines
/// from `place` on. The links' arithmetic on positions is done once, for the first lane.
class VectorChain {
 public:
  /// It may end in `rows`, an array in local memory of the side's elements, instead of memory.
  VectorChain(Body& body, bool stores, bool ends_in_rows = false);

  /// Whether the side can have one at all.
  [[nodiscard]] bool exists() const;
  /// Whether it counts on the lanes being successive points of the first loop.
  [[nodiscard]] bool needs_even_lanes() const;
  /// Whether a vector is one run of memory.
  [[nodiscard]] bool meets_neighbours() const;
  /// Whether the lanes differ in their positions, so that an edge may lie between them.
  [[nodiscard]] bool may_break() const { return step_ != 0; }

  /// The expression that loads an element, or the statement that stores `value` there.
  std::string access(const std::vector<Move>& moves, const std::string& value);
  /// The condition under which that must not be used; empty if there is none.
  std::string breaks(const std::vector<Move>& moves);
  /// The expression that loads an element of `rows`, or the statement that stores a value there.
  std::string row_element(const std::string& index, const std::string& value = {});

 private:
  /// The names of a link's function, and of the one that tells where it breaks, if it does.
  struct Functions {
    std::string access;
    std::string breaks{};
  };

  /// For the first `count` links from memory, and lanes that lie `step` positions apart.
  Functions define(std::size_t count, Int step);
  Statements meet_memory(Int step);
  Statements meet_neighbours(bool is_backwards);
  [[nodiscard]] Int stride_for(Int step) const;

  Body& body_;
  Draft& draft_;
  Memory& memory_;
  bool stores_;
  bool ends_in_rows_;
  /// From one lane to the next.
  Pitch pitch_;
  Int step_;
};

}  // namespace fftsmith
