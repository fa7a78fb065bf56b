#pragma once

#include <functional>

#include "clFFT.h"
#include "fftsmith/plan.hpp"

namespace fftsmith::clfft {

/// Writes each of a plan's programs to the working directory, as clfft.kernel.<Kind><number>.cl.
/// The first takes the plan's handle as its number, and the others a `fresh_number`.
void dump_programs(const Plan& plan, clfftPlanHandle handle,
                   const std::function<clfftPlanHandle()>& fresh_number);

}  // namespace fftsmith::clfft
