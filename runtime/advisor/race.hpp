#pragma once

#include <future>
#include <vector>

#include "fftsmith/advisor.hpp"

namespace fftsmith::advisor {

/// Bakes the entrants, runs them in turns on the same buffers, and fills in their timings.
/// std::launch::async bakes them side by side.
void race(cl_context context, cl_device_id device, std::vector<Advice>& entrants,
          const Options& options, std::launch baking);

}  // namespace fftsmith::advisor
