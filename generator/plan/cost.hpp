#pragma once

#include "generator/plan/footprint.hpp"

namespace fftsmith {

/// The cost model errs, but not by this much.
constexpr double hopeless_ratio = 1.8;

/// The estimated time of a kernel that fits, in cycles of a compute unit.
double kernel_cycles(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                     const DeviceProfile& profile);

/// The estimated time of a kernel that only moves this many bytes in and out again.
double copy_cycles(Int bytes, const DeviceProfile& profile);

}  // namespace fftsmith
