#pragma once

#include "generator/emit/body.hpp"

namespace fftsmith {

/// How the vectors of a body cover its lines, where a `complex_t` has several lanes.
struct Coverage {
  explicit Coverage(const Body& body);

  /// A group's last round steps back to end with its last line, and so has no spare lanes. It
  /// stores some lines a second time.
  bool overlaps = false;
  /// Some vectors may hold no line at all. They are left out.
  bool has_spare_vectors = false;
  /// The last vector may end in spare lanes, which repeat its last line.
  bool has_spare_lanes = false;
  /// A vector may pass the end of the first loop.
  bool straddles = false;

  /// Each vector holds successive points of the first loop.
  [[nodiscard]] bool is_even() const { return !has_spare_lanes && !straddles; }
};

}  // namespace fftsmith
