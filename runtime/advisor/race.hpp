#pragma once

#include <vector>

#include "fftsmith/advisor.hpp"

namespace fftsmith::advisor {

/// Bakes the entrants, runs them in turns on the same buffers, and fills in their timings.
void race(cl_context context, cl_device_id device, std::vector<Advice>& entrants,
          const Options& options);

}  // namespace fftsmith::advisor
