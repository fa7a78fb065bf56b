#pragma once

#include <string>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/codelet/butterfly.hpp"

namespace fftsmith {

/// The shortest OpenCL C literal that reads back as the rounded value, in any locale.
std::string literal(Exact value, Precision precision);

/// Where a butterfly's scalars lie in the array `v` of complex values.
enum class Packing {
  /// In .x and .y by turns.
  both_parts,
  /// In .x only.
  real_parts,
};

/// Statements that transform `v` in place. Temporaries are `lane_t`, a scalar or a vector.
std::vector<std::string> print_butterfly(const Butterfly& butterfly, Packing inputs,
                                         Packing outputs, Precision precision);

}  // namespace fftsmith
