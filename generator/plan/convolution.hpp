#pragma once

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The user's convolution as circular ones of fast lengths, and the steps that turn its filter
/// into the spectrum that those multiply by. `sides` has the signal's sides and nothing else.
Attempt convolution(Planner& planner, const Problem& sides, const Geometry& geometry,
                    const Filter& filter, const Side& filter_side);

}  // namespace fftsmith
