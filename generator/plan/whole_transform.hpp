#pragma once

#include <vector>

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The steps for one or both directions. Those of a complex transform serve both.
struct Pipeline {
  std::vector<Direction> directions;
  Solution solution;
  /// The members of the batch that the solution takes. To stay within a scratch cap it may be run
  /// again and again, and `remainder` then takes the members that are left.
  Int members = 1;
  Solution remainder{};
};

/// The whole batch at once if that fits, or else in the largest pieces that do.
std::optional<Pipeline> pipeline_of(Planner& planner, const Transform& transform, Geometry geometry,
                                    const std::vector<Direction>& directions);

/// Plans every direction, or throws an Error that says which limit is in the way. The steps point
/// to the transform's callbacks.
std::vector<Pipeline> plan_transform(Planner& planner, const Transform& transform,
                                     const Geometry& geometry,
                                     const std::vector<Direction>& directions);

/// The transform's sides, axes and loops, without its scaling or filter.
Problem problem_of(const Transform& transform, const Geometry& geometry);

/// A DCT's or DST's inverse is the forward transform of this kind. Other kinds map to themselves.
Kind inverse_of(Kind kind);

/// Hands all of the geometry's batch to the strategy for the transform's kind. The directions must
/// be able to share kernels.
Attempt solve_transform(Planner& planner, const Transform& transform, const Geometry& geometry,
                        const std::vector<Direction>& directions);

}  // namespace fftsmith
