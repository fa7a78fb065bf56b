#pragma once

#include <cstddef>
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

/// How to compute a transform. No option changes the result beyond rounding.
struct Options {
  Schedule schedule = Schedule::automatic;
  /// The most scratch that the plan may need. Baking fails if no plan stays within it.
  std::optional<std::size_t> max_scratch_bytes{};
  /// The plan allocates no scratch; every enqueue supplies it.
  bool caller_scratch = false;
  /// Bakes one direction only, which halves the kernels of a DCT or DST.
  std::optional<Direction> only_direction{};
  /// Plans as for this named profile, within the limits of the real device.
  std::string profile{};
  // These only lower what the device allows.
  std::optional<std::size_t> split_threshold{};
  std::optional<std::size_t> max_local_bytes{};
  std::optional<std::size_t> max_group_size{};
};

}  // namespace fftsmith
