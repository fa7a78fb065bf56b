#pragma once

#include <algorithm>
#include <limits>
#include <variant>
#include <vector>

#include "generator/kernel/conversion_step.hpp"
#include "generator/kernel/general_step.hpp"
#include "generator/model/problem.hpp"

namespace fftsmith {

class Scheduler;

constexpr std::size_t most_axes_in_a_kernel = 3;

/// How one axis is transformed inside a kernel: a pass for each radix, then, if `prime` is set,
/// Rader's convolution of length prime - 1 for that remaining factor.
struct Factoring {
  std::vector<Int> radices{};
  Int prime = 0;
  std::vector<Int> rader_radices{};

  bool operator==(const Factoring&) const = default;
  /// Its elements reach their places in the tile by a table, and so only by staging.
  [[nodiscard]] bool is_permuted() const { return prime > 0; }
  [[nodiscard]] Int first_radix() const { return radices.empty() ? 1 : radices.front(); }
};

/// The free values of an FFT kernel.
struct KernelChoice {
  const Scheduler* scheduler = nullptr;
  std::vector<Factoring> axes{};
  /// Transforms in each work-group.
  Int lines = 1;
  Int group_size = 1;
  /// The side passes through the tile in memory order, instead of meeting the butterflies directly.
  bool stage_in = false;
  bool stage_out = false;

  bool operator==(const KernelChoice&) const = default;
  [[nodiscard]] bool stages(bool is_in) const { return is_in ? stage_in : stage_out; }
};

/// Transforms whole lines on chip. The problem's loops are tidy.
struct FftKernel {
  Problem problem;
  KernelChoice choice;
};

/// Transforms whole arrays on chip, an axis at a time, so that each axis has its own kind. The
/// parts meet in local memory, and have one scheduler and group size.
struct FusedKernel {
  /// In the order of execution. Each may take a group's lines in several rounds.
  std::vector<FftKernel> parts;
  /// The arrays in all, and in each work-group.
  Int members = 1;
  Int members_per_group = 1;
  /// Above 1, so many work-groups share one array, and its rounds.
  Int cluster_size = 1;
};

/// Consecutive kernels in one launch. The lines fall into slices that are independent from the
/// first step to the last, so a step can follow closely behind the one before and find its input in
/// the cache. kernels_templates/shared_launch.cl has the protocol.
struct SharedLaunch {
  /// A counter for each slice in flight; any more slices take them in turn.
  static constexpr Int most_slots = 511;
  static constexpr Int most_tickets = Int{1} << 31;
  /// Each counter has a cache line to itself, and one more hands out tickets.
  static constexpr Int counter_spacing = 64;
  static constexpr Int counter_bytes = (most_slots + 1) * counter_spacing;

  /// In the order of execution. They have one scheduler and group size.
  std::vector<FftKernel> parts;
  /// In each member of the batch.
  Int slices = 1;
  /// The slices by which a step follows the one before.
  Int lag = 0;
  /// The slices that may be in flight, each with a counter and its own part of the scratch.
  Int slots = most_slots;
  /// The work-groups that the device holds at once. Each does the work of one group after another.
  Int resident_groups = 1;

  [[nodiscard]] Int lines_in_slice(const FftKernel& part) const {
    return part.problem.member_lines() / slices;
  }
  [[nodiscard]] Int groups_in_slice(const FftKernel& part) const {
    return ceil_div(lines_in_slice(part), part.choice.lines);
  }
  /// Of all steps.
  [[nodiscard]] Int groups_in_slice() const {
    Int groups = 0;
    for (const FftKernel& part : parts) groups += groups_in_slice(part);
    return groups;
  }
  /// With those that find no slice, while the later steps lag and the earlier ones have ended.
  [[nodiscard]] Int tickets(Int members) const {
    return (members * slices + (std::ssize(parts) - 1) * lag) * groups_in_slice();
  }
};

/// A kernel that permutes elements in place, for every point of its problem's loops. It treats
/// `depth` neighbouring points of the loops together.
struct Permutation {
  /// Has no axes; `in` and `out` are the same plain memory.
  Problem problem;
  /// Between consecutive elements.
  Int stride = 1;
  Int depth = 1;
  Int group_size = 1;
};

/// Transposes a square matrix by swapping mirrored tiles.
struct SquareTranspose : Permutation {
  Int side = 1;
  Int tile = 1;
};

/// Moves row k of `rows` to k * columns mod (rows - 1), along the cycles of that permutation.
struct LineSwap : Permutation {
  Int rows = 1;
  Int columns = 1;
  Int columns_per_group = 1;
};

/// The work of one launch.
using Step = std::variant<FftKernel, FusedKernel, SharedLaunch, GeneralKernel, SquareTranspose,
                          LineSwap, RowConversion, TileConversion>;

/// A way to solve a problem: steps in the order of launch.
struct Solution {
  std::vector<Step> steps{};
  /// The cost model's estimate.
  double cycles = 0;
  /// For each member of the batch.
  Int scratch_bytes = 0;
  /// For a convolution: the steps from the user's filter to its spectrum.
  std::vector<Step> filter_steps{};
  Int filter_scratch_bytes = 0;
  Int spectrum_bytes = 0;
  /// Any further members use the scratch of earlier ones again.
  Int most_members_in_scratch = std::numeric_limits<Int>::max();

  /// The sweeps over the data, whether or not they share launches.
  [[nodiscard]] std::size_t sweeps() const {
    std::size_t count = 0;
    for (const Step& step : steps) {
      const auto* shared = std::get_if<SharedLaunch>(&step);
      count += shared == nullptr ? 1 : shared->parts.size();
    }
    return count;
  }
  [[nodiscard]] Int scratch_for(Int members) const {
    return std::max(scratch_bytes * std::min(members, most_members_in_scratch),
                    filter_scratch_bytes);
  }
};

}  // namespace fftsmith
