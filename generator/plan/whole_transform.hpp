#pragma once

#include <vector>

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The steps for one or both directions. Those of a complex transform serve both.
struct Pipeline {
  std::vector<Direction> directions;
  Solution solution;
  /// The members that the solution's cycles are for. Outer loops count as members; see batch.hpp.
  Int planned_members = 1;
  /// The most members that it takes at a time, as under a scratch cap; none if it is open-ended.
  std::optional<Int> piece{};
  /// It takes the whole batch or nothing. The next pipeline takes any part of it.
  bool is_for_whole_batch = false;
};

/// What kernels are chosen for: any batch of the class, or as when they are timed, the one given.
enum class Aim { batch_class, exact_batch };

/// The whole batch at once if that fits, or else in the largest pieces that do.
std::optional<Pipeline> pipeline_of(Planner& planner, const Transform& transform,
                                    const Geometry& geometry,
                                    const std::vector<Direction>& directions, Aim aim);

/// Plans every direction, or throws an Error that says which limit is in the way. The steps point
/// to the transform's callbacks.
std::vector<Pipeline> plan_transform(Planner& planner, const Transform& transform,
                                     const Geometry& geometry,
                                     const std::vector<Direction>& directions, Aim aim);

/// The transform's sides, axes and loops, without its scaling or filter.
Problem problem_of(const Transform& transform, const Geometry& geometry);

/// Hands the geometry's batch to the strategy for the transform's kind. The directions must be able
/// to share kernels. `members` is as in a Problem.
Attempt solve_transform(Planner& planner, const Transform& transform, const Geometry& given,
                        const std::vector<Direction>& directions, Int members);

}  // namespace fftsmith
