#pragma once

#include "generator/model/problem.hpp"

namespace fftsmith {

/// A kernel that changes the type and the layout of elements. The problem's axes are not
/// transformed: they are the dimensions that a piece of the work spans.
struct Conversion {
  Problem problem;
  Int group_size = 1;
  /// The accesses that a work-item has in flight.
  Int batch = 1;
  /// If above 0, the work-groups are no more than this, and each takes several pieces in turn.
  Int most_groups = 0;
  /// Vectors move faster where their address is a multiple of their size.
  bool minds_alignment = true;
};

/// The axes, fastest first, make up a row. A row with vectors is packed on both sides.
struct RowConversion : Conversion {
  /// The elements in a vector.
  Int width = 1;
  /// Vectors begin where the output's address is a multiple of this many elements.
  Int boundary = 1;
  /// The work-items that share a chunk of a row, taking `batch` vectors each.
  Int team = 1;

  [[nodiscard]] Int length() const { return product(lengths_of(problem.axes)); }
  [[nodiscard]] Int chunks() const { return ceil_div(length(), width * team * batch); }
  [[nodiscard]] Int pieces() const {
    return ceil_div(problem.lines() * chunks() * team, group_size);
  }
};

/// Transposes through local memory. The axes are z, which is short and fastest on both sides, then
/// the input's next, x, and the output's next, y.
struct TileConversion : Conversion {
  Int tile_x = 1;
  Int tile_y = 1;
  /// The elements in a vector.
  Int in_width = 1;
  Int out_width = 1;
  /// For a group of one item: blocks are turned in registers on their way into the tile, which is
  /// then in the output's order. Their sides are `in_width` long, unless the array is narrower.
  bool by_blocks = false;
  Int block_x = 1;
  Int block_y = 1;
  /// With blocks, the elements in a cache line of each side.
  Int in_line = 1;
  Int out_line = 1;

  [[nodiscard]] const Dim& z() const { return problem.axes[0]; }
  [[nodiscard]] const Dim& x() const { return problem.axes[1]; }
  [[nodiscard]] const Dim& y() const { return problem.axes[2]; }
  /// With blocks, from one column to the next. An even number of cache lines is made odd, so that
  /// the columns do not evict each other.
  [[nodiscard]] Int column_pitch() const {
    const Int length = z().length * tile_y;
    return length % (2 * in_line) == 0 ? length + in_line : length;
  }
  /// Without blocks, an odd pitch keeps the elements of a column in different banks.
  [[nodiscard]] Int local_elements() const {
    return by_blocks ? tile_x * column_pitch() : z().length * (tile_x | 1) * tile_y;
  }
  /// Whether the output is packed along z and y.
  [[nodiscard]] bool has_runs() const {
    return (z().length == 1 || z().out.stride == 1) && y().out.stride == z().length;
  }
  [[nodiscard]] Int pieces() const {
    return problem.lines() * ceil_div(x().length, tile_x) * ceil_div(y().length, tile_y);
  }
};

}  // namespace fftsmith
