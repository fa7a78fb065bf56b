#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/codelet/butterfly.hpp"

namespace fftsmith {

/// The shortest OpenCL C literal that reads back as the rounded value, in any locale.
std::string literal(Exact value, Precision precision);

/// What selects each part of a complex value; by default, of a `pair_t`.
struct Parts {
  const char* real = "x";
  const char* imaginary = "y";
};

/// Where a butterfly's scalars lie in the array `v` of complex values.
enum class Packing {
  /// In the real and imaginary parts by turns.
  both_parts,
  /// In the real parts only.
  real_parts,
};

/// Rounds a constant with error diffusion, for data that have met it `dither` times before, as in
/// the transforms of a convolution. The errors then cancel instead of adding up. 0 is to nearest.
Exact dithered(Exact constant, int dither, Precision precision);

/// Statements that transform `v` in place. Temporaries are `lane_t`, a scalar or a vector.
/// `constant` gives the text of each factor, which is never negative.
std::vector<std::string> print_butterfly(const Butterfly& butterfly, Packing inputs,
                                         Packing outputs, Parts parts,
                                         const std::function<std::string(Exact)>& constant);

}  // namespace fftsmith
