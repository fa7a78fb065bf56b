#pragma once

#include <optional>
#include <vector>

#include "generator/plan/kernel_shape.hpp"
#include "generator/plan/step.hpp"

namespace fftsmith {

/// One pass of butterflies over a line.
struct PassWork {
  /// The complex values that a butterfly holds.
  Int points;
  Int butterflies;
  /// Real operations in each butterfly.
  double operations;
  /// Twiddles and spectrum values that each butterfly loads.
  double table_loads = 0;
};

/// What a factoring asks of each line, whatever the launch.
struct Workload {
  /// Complex values in the tile, before padding.
  Int elements = 0;
  std::vector<PassWork> passes{};
  Int most_points = 1;
  /// Some pass multiplies by a spectrum.
  bool convolves = false;
};

Workload workload_of(const KernelShape& shape, const std::vector<Factoring>& axes);

/// The complex values that a work-item loads from global memory.
Int loaded_values(const KernelShape& shape, const KernelChoice& choice, const Workload& work);

/// The elements in a row that neighbouring work-items touch on an unstaged side, where the radices
/// cut its runs short.
std::optional<Int> direct_run(const KernelShape& shape, const std::vector<Factoring>& axes,
                              bool is_in);

/// Real operations for each point of a butterfly.
double butterfly_operations(Int radix);

}  // namespace fftsmith
