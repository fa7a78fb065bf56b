#pragma once

#include <optional>

#include "generator/plan/cost.hpp"

namespace fftsmith {

struct PricedLaunch {
  SharedLaunch launch;
  double cycles;
};

/// The launch with the cheapest choices for its parts that go together. A kernel has one
/// group size, and the local memory and registers of its most demanding step.
std::optional<PricedLaunch> shared_choices(const SharedLaunch& launch, const CostModel& model);

}  // namespace fftsmith
