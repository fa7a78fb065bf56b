#pragma once

#include <functional>

#include "tools/bench/signal.hpp"
#include "tools/bench/workspace.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::bench {

/// The relative L2 error of the result in a workspace. NaN if the result holds one.
using ErrorMeter = std::function<double(Workspace&)>;

/// Compares the start, the middle and the end of the batch with FFTW in a higher precision, and
/// gives the worst of them.
ErrorMeter compare_with_fftw(const tools::Problem& problem, const Signal& signal);

/// Gives 0 if the start and the end of the output are those of the signal, and 1 if not.
ErrorMeter compare_with_signal(const Transform& transform, const Signal& signal);

}  // namespace fftsmith::bench
