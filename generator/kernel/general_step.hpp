#pragma once

#include <array>
#include <vector>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// All that the general kernel's text depends on, beside its precision and storage types.
struct GeneralBuild {
  /// A pass has one of these radices. Those that come first are used first.
  static constexpr std::array<Int, 10> radices{16, 8, 4, 2, 9, 3, 5, 7, 11, 13};
  // The room in a job.
  static constexpr std::size_t most_passes = 8;
  static constexpr std::size_t most_loops = 40;
  static constexpr std::size_t most_links = 16;

  /// It does one thing at a time, and so compiles sooner and runs slower.
  bool is_compact = false;
  Int lanes = 1;
  Int group_size = 1;
  /// The longest line, and the most lines in the tile.
  Int elements = 0;
  Int most_lines = 1;

  /// A compact build lacks the large radices that are not prime.
  [[nodiscard]] bool has_radix(Int radix) const {
    return !is_compact || (radix != 16 && radix != 9);
  }
  /// The `complex_t` of the tile, with room for padding.
  [[nodiscard]] Int slots() const { return elements + elements / 16 + elements / 256; }
};

/// Transforms whole lines along one axis, as an FftKernel does, with a kernel that is told the
/// problem at run time. The problem's loops are tidy.
struct GeneralKernel {
  Problem problem;
  GeneralBuild build;
  /// Pairs of a real signal's samples are transformed as one complex value, at half the length.
  bool packs_reals = false;
  std::vector<Int> radices{};
  /// The first pass leaves a line as one row for each point of its radix. These are the slots from
  /// a row to the next, and from a line to the next.
  Int row_pitch = 1;
  Int line_pitch = 1;
  /// Transforms in each work-group.
  Int lines = 1;

  /// Of the complex transform.
  [[nodiscard]] Int length() const { return problem.axes.front().length / (packs_reals ? 2 : 1); }
  [[nodiscard]] Int rows() const { return radices.empty() ? 1 : radices.front(); }
};

}  // namespace fftsmith
