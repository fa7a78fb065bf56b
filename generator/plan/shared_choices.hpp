#pragma once

#include <vector>

#include "generator/plan/cost.hpp"

namespace fftsmith {

struct PricedLaunch {
  SharedLaunch launch;
  double cycles;
};

/// The launch with choices for its parts that go together, the cheapest first. A kernel has one
/// group size, and the local memory and registers of its most demanding step.
std::vector<PricedLaunch> shared_choices(const SharedLaunch& launch, const CostModel& model);

}  // namespace fftsmith
