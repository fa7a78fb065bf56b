#pragma once

#include <functional>

#include "tools/bench/library.hpp"

namespace fftsmith::bench {

/// What the result in a workspace is held to.
struct Reference {
  /// The relative L2 error, less the rounding to a float16; infinite if the result holds a NaN.
  std::function<double(Workspace&)> error;
  /// fftsmith's accuracy bound.
  double bound = 0;
  /// Above this a result is another transform, whatever the library's own standards.
  double limit = 0;
};

/// Has the oracle of `fftsmith check` judge the start, the middle and the end of the batch. The
/// error is the worst sample's; for a conversion, 0 if each value follows the rules, and 1 if not.
Reference transform_reference(const Problem& problem, const Signal& signal);

/// The error is 0 if the start and the end of the output are those of the signal, and 1 if not.
Reference copy_reference(const Transform& transform, const Signal& signal);

}  // namespace fftsmith::bench
