#pragma once

#include <vector>

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The transform's sides, axes and loops, without its scaling or filter.
Problem problem_of(const Transform& transform, const Geometry& geometry);

/// A DCT's or DST's inverse is the forward transform of this kind. Other kinds map to themselves.
Kind inverse_of(Kind kind);

/// Hands all of the geometry's batch to the strategy for the transform's kind. The directions must
/// be able to share kernels.
Attempt solve_transform(Planner& planner, const Transform& transform, const Geometry& geometry,
                        const std::vector<Direction>& directions);

}  // namespace fftsmith
