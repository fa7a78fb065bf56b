#pragma once

#include <vector>

#include "fftsmith/options.hpp"
#include "generator/emit/launch.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {

struct Course;

/// The launches that serve some directions; with none, those that make a filter's spectrum.
struct Route {
  std::vector<Direction> directions;
  std::vector<Launch> launches;
  Outline outline;
  /// The cost model's estimate.
  double cycles = 0;
};

/// All that the generator makes of a transform.
struct Program {
  Geometry geometry;
  /// A filter's comes last.
  std::vector<Route> routes;
  /// Whether any step does, as for partial results.
  bool writes_input = false;
  bool reads_output = false;
};

/// Validates, plans and emits. The options' limits must already be in the profile.
Program generate(const Transform& transform, const DeviceProfile& profile, const Options& options);

/// Emits courses that have been planned.
Program program_of(const Transform& transform, const Geometry& geometry,
                   const DeviceProfile& profile, const std::vector<Course>& courses);

}  // namespace fftsmith
