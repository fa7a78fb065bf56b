#pragma once

#include <string_view>
#include <vector>

#include "generator/kernel/scheduler.hpp"

namespace fftsmith {

/// Those that compete for a profile's kernels. The first also shapes its conversions.
std::vector<const Scheduler*> schedulers_for(const DeviceProfile& profile);

/// Null if there is none.
const Scheduler* scheduler_named(std::string_view name);

/// The longest complex line that fits one kernel.
Int split_threshold(Precision precision, const DeviceProfile& profile);

/// The most lines that any of them puts in a vector.
Int most_lanes(Precision precision, const DeviceProfile& profile);

}  // namespace fftsmith
