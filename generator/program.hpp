#pragma once

#include <vector>

#include "fftsmith/options.hpp"
#include "generator/emit/launch.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {

struct Pipeline;

/// The launches that serve some directions; with none, those that make a filter's spectrum.
struct LaunchList {
  std::vector<Direction> directions;
  /// Those of a piece of the batch, then those of the members that are left over.
  std::vector<Launch> launches;
  /// With its pieces folded.
  Outline outline;
  /// The cost model's estimate.
  double cycles = 0;
};

/// One of an outline's steps, at work on a piece of the batch.
struct StepOnPiece {
  std::size_t step;
  Int piece;
};

/// Every launch of some folded steps, in order.
std::vector<StepOnPiece> launch_order(const std::vector<StepOutline>& steps);

/// The outline with a step for each launch.
Outline unfolded(Outline outline);

/// All that the generator makes of a transform.
struct Program {
  Geometry geometry;
  /// A filter's comes last.
  std::vector<LaunchList> lists;
  /// Whether any step does, as for partial results.
  bool writes_input = false;
  bool reads_output = false;
};

/// Validates, plans and emits. The options' limits must already be in the profile.
Program generate(const Transform& transform, const DeviceProfile& profile, const Options& options);

/// That of the first direction, as the options want it.
Outline outline_of(const Program& program, const Options& options);

/// Emits pipelines that have been planned.
Program program_of(const Transform& transform, const Geometry& geometry,
                   const DeviceProfile& profile, const std::vector<Pipeline>& pipelines);

}  // namespace fftsmith
