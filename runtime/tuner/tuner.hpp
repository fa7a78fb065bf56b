#pragma once

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// Searches for faster kernels than those that `plan` has, planning with `profile`. Returns the
/// options with a set of records, their own if they have one, that holds what was found.
Options tuned(const Plan::State& plan, const DeviceProfile& profile, Options options);

}  // namespace fftsmith
