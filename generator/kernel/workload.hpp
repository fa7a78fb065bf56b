#pragma once

#include <vector>

#include "generator/kernel/kernel_shape.hpp"
#include "generator/kernel/step.hpp"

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

/// How a group meets memory on one side: the bytes that it moves, and how many lie in a row.
struct Traffic {
  double bytes;
  double run_bytes;
};

Traffic traffic_of(const KernelShape& shape, Int lines, bool is_in);

/// Real operations for each point of a butterfly.
double butterfly_operations(Int radix);

}  // namespace fftsmith
