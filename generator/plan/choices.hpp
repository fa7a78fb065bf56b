#pragma once

#include <functional>
#include <optional>

#include "generator/plan/footprint.hpp"

namespace fftsmith {

/// Calls `visit` with each kernel for the shape that fits and is worth a thought.
void for_each_choice(const KernelShape& shape, const DeviceProfile& profile,
                     const std::function<void(const KernelChoice&, const Workload&)>& visit);

/// Whether a choice from anywhere makes a right kernel for the shape, and one that fits.
bool is_valid_choice(const KernelShape& shape, const KernelChoice& choice,
                     const DeviceProfile& profile);

/// The choice that the cost model likes best; none if the shape needs more than one kernel.
std::optional<KernelChoice> cheapest_choice(const KernelShape& shape, const DeviceProfile& profile);

}  // namespace fftsmith
