#pragma once

#include <functional>
#include <string>
#include <vector>

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// A variable that runs over some digits.
struct Counter {
  std::string name;
  Int extent;
};

/// What all schedulers say of one pass. They differ in how they make the counters run.
/// The statements use the counters, `complex_t v[values]`, and `place` if `needs_place`.
struct PassText {
  std::string comment{};
  /// The fastest first. The one for lines is called "line", and is absent if there is only one.
  std::vector<Counter> counters{};
  Int values = 1;
  bool needs_place = false;
  /// It writes memory.
  bool stores = false;
  /// These depend on no counter but "line".
  std::vector<std::string> for_each_line{};
  /// Fills `v` from memory, if the pass does.
  std::string load{};
  Int loaded_values = 0;
  /// The rest, through to the writing of `v`.
  std::vector<std::string> statements{};
};

/// For a pass that meets memory: the expression that loads an element of the line `place`, or the
/// statement that stores `v[r]` there.
using Accessor = std::function<std::string(bool stores, const std::vector<Move>& moves)>;

/// Also defines the helper functions that the pass calls. By default, it uses the body's chains.
PassText pass_text(Body& body, const Tile& tile, const Pass& pass, const Accessor& accessor = {});

}  // namespace fftsmith
