#pragma once

#include <functional>
#include <set>

#include "tools/bench/problem.hpp"
#include "tools/bench/signal.hpp"
#include "tools/bench/workspace.hpp"

namespace fftsmith::bench {

/// The relative L2 error of the result in a workspace. NaN if the result holds one.
using ErrorMeter = std::function<double(Workspace&)>;

/// The parts of a batch that are checked: its start, its middle and its end.
struct Samples {
  explicit Samples(const Transform& transform);

  /// In each sample.
  std::size_t members;
  std::set<std::size_t> firsts;
};

/// Compares a plain transform with FFTW in a higher precision, and gives the worst sample's error.
ErrorMeter compare_with_fftw(const Problem& problem, const Signal& signal);

/// The same for other work, with the reference of `fftsmith check`. A conversion gives 0 if every
/// value that is sampled follows the rules, and 1 if not.
ErrorMeter compare_with_definition(const Problem& problem, const Signal& signal);

/// Gives 0 if the start and the end of the output are those of the signal, and 1 if not.
ErrorMeter compare_with_signal(const Transform& transform, const Signal& signal);

}  // namespace fftsmith::bench
