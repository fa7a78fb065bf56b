#pragma once

#include <vector>

#include "generator/codelet/graph.hpp"

namespace fftsmith {

enum class Symmetry {
  none,
  /// `radix` reals to the first radix / 2 + 1 values of their spectrum.
  real_input,
  /// The reverse. Imaginary parts that a real signal's spectrum cannot have are not read.
  real_output,
};

/// A forward DFT as arithmetic. Inputs and outputs are scalars: reals one after another, complex
/// values as real and imaginary part in turn.
struct Butterfly {
  Graph graph;
  std::vector<Term> outputs;
};

Butterfly derive_butterfly(Int radix, Symmetry symmetry);

}  // namespace fftsmith
