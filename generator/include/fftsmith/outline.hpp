#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

/// One sweep of a kernel over the data. It is a launch, unless it shares one.
struct StepOutline {
  /// The kernel function's name: letters, digits and underscores. Steps with one name have one
  /// source.
  std::string kernel{};
  /// What the step does, in a line of prose.
  std::string summary{};
  /// The lengths that it transforms, and each one's radices. Empty if it only moves data.
  std::vector<std::size_t> lengths{};
  std::vector<std::vector<std::size_t>> radices{};
  /// "input", "output", "scratch" or, for a filter's steps, "spectrum".
  std::string reads{};
  std::string writes{};
  std::size_t transforms_per_group = 0;
  std::size_t group_size = 0;
  std::size_t groups = 0;
  std::size_t local_bytes = 0;
  /// A complete OpenCL C 1.2 program.
  std::string source{};
  /// Above 1 only under Options::fold_pieces: the steps of a piece run this often, in turn.
  std::size_t repeats = 1;
  /// It runs in the launch of the step before it, and so has that step's kernel.
  bool shares_launch = false;
};

/// What a plan does in one direction, and the memory that it needs.
struct Outline {
  /// The name of the device or profile.
  std::string device{};
  /// Never `automatic`.
  Schedule schedule = Schedule::cooperative;
  /// The longest complex line that one kernel holds. A packed, smooth 1-D length is split over
  /// several kernels if it is longer, and only then.
  std::size_t split_threshold = 0;
  /// The lengths of each side's array, without the batch.
  std::vector<std::size_t> input_shape{};
  std::vector<std::size_t> output_shape{};
  /// The least that each buffer (each plane, if planar) must hold from its offset on. In place,
  /// both are the size of the one buffer.
  std::size_t input_bytes = 0;
  std::size_t output_bytes = 0;
  /// The plan's scratch and constant tables, over all of its directions.
  std::size_t scratch_bytes = 0;
  std::size_t table_bytes = 0;
  std::vector<StepOutline> steps{};
  /// For a convolution: the size of a filter's spectrum, and the steps that compute it.
  std::size_t spectrum_bytes = 0;
  std::vector<StepOutline> filter_steps{};
};

/// The names of the built-in device profiles.
FFTSMITH_EXPORT std::vector<std::string> profile_names();

/// Plans for the profile named in `options`, with no OpenCL device. The direction is
/// `options.only_direction`, or else the first that the kind has.
FFTSMITH_EXPORT Outline outline(const Transform& transform, const Options& options);

/// The outline as a JSON object with the fields' names, less the kernels' source. Its steps are
/// listed for each piece, folded or not.
FFTSMITH_EXPORT std::string to_json(const Outline& outline);

}  // namespace fftsmith
