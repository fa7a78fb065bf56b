#pragma once

#include "tools/bench/run.hpp"

namespace fftsmith::bench {

/// Puts random requests to the advisor, times the sizes that it recommends, and reports how far its
/// first choice is from the best of them.
void run_advice(const Settings& settings);

}  // namespace fftsmith::bench
