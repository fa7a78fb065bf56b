#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "fftsmith/function.hpp"
#include "fftsmith/options.hpp"
#include "generator/emit/launch.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {

struct Pipeline;

/// The launches that serve some directions; with none, those that make a filter's spectrum.
struct LaunchList {
  std::vector<Direction> directions;
  std::vector<Launch> launches;
  /// For each member of a piece.
  Int scratch_bytes = 0;
  /// As in a Pipeline.
  std::optional<Int> fixed_piece{};
  bool is_for_whole_batch = false;
  /// The cost model's estimate for each member, and for the launches of a piece.
  double member_cycles = 0;
  double launch_cycles = 0;
  /// As in a Solution.
  Int most_members_in_scratch = std::numeric_limits<Int>::max();

  /// The members that its launches take at a time.
  Int piece = 1;
  /// With its pieces folded: the steps of a piece, then those of the members that are left over.
  Outline outline{};

  [[nodiscard]] Int members_in_scratch() const { return std::min(piece, most_members_in_scratch); }
  [[nodiscard]] double cycles(Int members) const {
    return as_real(members) * member_cycles + as_real(ceil_div(members, piece)) * launch_cycles;
  }
};

/// One of an outline's steps, at work on a piece of the batch.
struct StepOnPiece {
  std::size_t step;
  Int piece;
};

/// Every run of some folded steps, in order.
std::vector<StepOnPiece> launch_order(const std::vector<StepOutline>& steps);

/// The outline with its steps listed for each piece.
Outline unfolded(Outline outline);

/// All that the generator makes of a transform.
struct Program {
  Geometry geometry;
  /// The same with its outer loops in the batch. Launches count the members of this one.
  Geometry by_members{};
  /// A filter's comes last.
  std::vector<LaunchList> lists{};
  /// Whether any step does, as for partial results.
  bool writes_input = false;
  bool reads_output = false;
  bool shares_launches = false;
  /// By key, the launches that fill the tables which the device computes.
  std::map<std::string, std::vector<Launch>> table_launches{};
  /// Whether its transforms run on the general kernel.
  bool is_general = false;
  /// What the outlines share and no batch changes.
  Outline common{};
  /// Whether the launches are those of every batch in the class that has room for its scratch.
  bool is_open_ended = false;
  /// Of its callbacks.
  std::vector<CallbackParameter> parameters{};

  /// How far an argument lies beyond the enqueue's offset, in a launch from the member `first` on.
  [[nodiscard]] Int byte_of(const argument::Offset& offset, const LaunchList& list,
                            Int first) const;
};

/// Throws if the device lacks a type that the transform needs.
void check_device(const Transform& transform, const Geometry& geometry,
                  const DeviceProfile& profile);

/// "a complex FFT of 64", and so on.
std::string title_of(const Transform& transform, const Geometry& geometry);

constexpr bool starts_quick(Effort effort) {
  return effort == Effort::quick || effort == Effort::adaptive;
}

/// Validates, plans and emits. The options' limits must already be in the profile.
Program generate(const Transform& transform, const DeviceProfile& profile, const Options& options);

/// A program to take over from the one that generate() made for `general_profile`, whose limits may
/// be higher. It fits the same spectra, and if the caller supplies the scratch, that too.
Program generate_successor(const Transform& transform, const DeviceProfile& general_profile,
                           const DeviceProfile& profile, const Options& options);

/// What generate() would make for a geometry that differs only in its members, and not in their
/// class, without planning. None if it would make other launches.
std::optional<Program> for_other_batch(Program program, const Transform& transform,
                                       const Geometry& geometry, const DeviceProfile& profile,
                                       const Options& options);

/// As device_function(). The options' limits must already be in the profile.
DeviceFunction generate_function(Transform transform, const FunctionOptions& function,
                                 const DeviceProfile& profile, const Options& options);

/// That of the first direction, as the options want it.
Outline outline_of(const Program& program, const Options& options);

/// Emits pipelines that have been planned.
Program program_of(const Transform& transform, const Geometry& geometry,
                   const DeviceProfile& profile, const std::vector<Pipeline>& pipelines);

}  // namespace fftsmith
