#pragma once

#include <string>
#include <vector>

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

namespace fftsmith {

/// The statement that multiplies each v[r] by w^(k r), where `k` is the frequency that earlier
/// digits of the sequence have resolved.
std::string inner_twiddle(Body& body, const Digit& digit);

/// The same for the frequency that earlier kernels have resolved, which belongs to the line
/// `place`.
struct OuterTwiddle {
  /// Needed once for each line.
  std::vector<std::string> preparation;
  /// For a butterfly whose first element is `n`.
  std::string statement;
};

OuterTwiddle outer_twiddle(Body& body, const Digit& digit);

}  // namespace fftsmith
