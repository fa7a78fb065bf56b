#pragma once

#include "generator/plan/planner.hpp"

namespace fftsmith {

/// A problem with a filter over any axes: the last is convolved between the others' transforms.
/// If `padded` is above 0, that convolution has so long a period, with zeros after the axis's own.
Attempt circular(Planner& planner, const Problem& problem, Int padded = 0);

}  // namespace fftsmith
