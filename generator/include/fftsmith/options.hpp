#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "fftsmith/transform.hpp"

namespace fftsmith {

/// How a kernel spreads its work.
enum class Schedule {
  automatic,    ///< As the device's profile says.
  cooperative,  ///< Work-items share a transform through local memory: for GPUs.
  lanes,        ///< One work-item runs transforms in vector lanes, without barriers: for CPUs.
};

/// How much work a bake puts into choosing kernels.
enum class Effort {
  estimate,  ///< The cost model and the tuning records; nothing is timed.
  measure,   ///< Times candidates on the device, in buffers and a queue of its own.
  quick,     ///< A general kernel that serves every problem, and so is compiled only once.
  /// Starts as `quick`. Once the plan has been used enough, a background thread builds the kernels
  /// of `estimate`, and the plan changes to them. The last bits of its results may change then.
  adaptive,
};

class Tuning;

/// How to compute a transform. No option changes the result beyond rounding.
struct Options {
  Schedule schedule = Schedule::automatic;
  /// The most scratch that the plan may need. Baking fails if no plan stays within it.
  std::optional<std::size_t> max_scratch_bytes{};
  /// The plan allocates no scratch; every enqueue supplies it.
  bool caller_scratch = false;
  /// Bakes one direction only, which halves the kernels of a DCT or DST.
  std::optional<Direction> only_direction{};
  /// Plans as for this profile, within the limits of the real device: one of profile_names(), or
  /// the path of a .json file.
  std::string profile{};
  // These only lower what the device allows.
  std::optional<std::size_t> split_threshold{};
  std::optional<std::size_t> max_local_bytes{};
  std::optional<std::size_t> max_group_size{};

  Effort effort = Effort::estimate;
  /// A measuring bake starts no further candidate after this long.
  double budget_seconds = 10;
  /// Told, on the calling thread, how far a measurement has come, from 0 to 1: that of a measuring
  /// bake, find_sizes() or benchmark_variants(). An exception from it ends the measurement.
  std::function<void(double)> progress{};
  /// Records to plan with, ahead of the default ones. A measuring bake adds what it finds.
  std::shared_ptr<Tuning> tuning{};
  /// Plans with the records in the file that FFTSMITH_TUNING names, and with those built in.
  bool default_tuning = true;

  /// Keeps compiled kernels in this folder; if empty, in the one that FFTSMITH_CACHE names, if any.
  std::string cache_directory{};
  /// Past this size, the folder loses the kernels that have gone unused the longest.
  std::size_t max_cache_bytes = std::size_t{256} << 20;

  /// Where a scratch cap divides the batch into pieces, outlines list the steps of a piece once,
  /// with StepOutline::repeats, and not once for each piece.
  bool fold_pieces = false;

  /// Consecutive steps may run in one launch, on the devices where that has been verified.
  bool share_launches = true;
};

}  // namespace fftsmith
