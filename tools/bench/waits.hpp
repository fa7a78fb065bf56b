#pragma once

#include "tools/bench/run.hpp"

namespace fftsmith::bench {

/// Times the waits of a program that meets new problems as it runs: many lengths, and
/// then many batches of one shape. Throws if a result is wrong.
void run_waits(const Settings& settings);

}  // namespace fftsmith::bench
