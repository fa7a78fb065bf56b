#pragma once

#include <CL/opencl.hpp>

#include "fftsmith/plan.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::verify {

/// Throws std::invalid_argument unless the problem is a packed complex transform of all its axes.
void require_closed_form(const Problem& problem);

/// For data too large for the host. Each member of the batch is a few tones and impulses of its
/// own; the device makes them, and compares every bin with their spectrum in double precision.
Verdict run_device_trial(const cl::CommandQueue& queue, const Plan& plan, const Problem& problem,
                         Direction direction);

}  // namespace fftsmith::verify
