#pragma once

#include <functional>
#include <optional>

#include "generator/plan/cost.hpp"

namespace fftsmith {

using VisitChoice = std::function<void(const KernelChoice&, const Workload&)>;

/// Calls `visit` with each kernel for the shape that fits and is worth a thought.
void for_each_choice(const KernelShape& shape, const DeviceProfile& profile,
                     const VisitChoice& visit);
/// The same for one scheduler, and for these numbers of lines in a group, which ascend.
void for_each_choice(const KernelShape& shape, const DeviceProfile& profile,
                     const Scheduler& scheduler, const std::vector<Int>& line_counts,
                     const VisitChoice& visit);

/// Whether a choice from anywhere makes a right kernel for the shape, and one that fits.
bool is_valid_choice(const KernelShape& shape, const KernelChoice& choice,
                     const DeviceProfile& profile);

/// The choice that the cost model likes best; none if the shape needs more than one kernel.
std::optional<KernelChoice> cheapest_choice(const KernelShape& shape, const CostModel& model);

/// More elements than this only make a group larger.
constexpr Int ample_elements = 8192;

}  // namespace fftsmith
