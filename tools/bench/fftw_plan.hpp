#pragma once

#include <cstddef>
#include <functional>

#include "tools/bench/problem.hpp"

namespace fftsmith::bench {

/// Plans an unscaled transform with FFTW in the precision of `Real`, and returns what executes it.
/// Measuring overwrites the arrays. Throws a Refusal if FFTW has no plan.
template <class Real>
std::function<void()> plan_fftw(const Problem& problem, Real* input, Real* output, Effort effort,
                                std::size_t threads);

}  // namespace fftsmith::bench
