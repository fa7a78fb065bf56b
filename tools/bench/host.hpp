#pragma once

#include "tools/bench/run.hpp"

namespace fftsmith::bench {

/// Times a batch in pageable host memory through a HostPlan, beside a pinned upload and download
/// of it, one after the other. Throws if the result is wrong.
void run_host(const Settings& settings);

}  // namespace fftsmith::bench
