#pragma once

// The plans that the process keeps. Exported for the Python package, which is released with the
// library. No part of the interface.

#include <cstddef>
#include <vector>

#include "fftsmith/cuda.hpp"
#include "fftsmith/plan.hpp"

namespace fftsmith::detail::recent_plans {

struct Entry {
  Transform transform{};
  /// On the device, as of its last use.
  std::size_t bytes = 0;
};

struct Contents {
  /// The one that was used last comes first.
  std::vector<Entry> plans{};
  std::size_t max_plans = 0;
  std::size_t max_bytes = 0;
};

/// As bake(), for one direction, and kept beside the plans of transform_bytes().
FFTSMITH_EXPORT Plan bake(Borrowed<cl_command_queue> queue, const Transform& transform,
                          Direction direction, const Options& options);

/// The same for a CUDA device, with the scratch left to the caller.
FFTSMITH_EXPORT cuda::Plan bake(int cuda_device, const Transform& transform, Direction direction,
                                const Options& options);

/// The context in which those of transform_bytes() run, which lasts as long as the process.
FFTSMITH_EXPORT cl_context context_of(cl_device_id device);

FFTSMITH_EXPORT Contents contents();
FFTSMITH_EXPORT void set_limits(std::size_t max_plans, std::size_t max_bytes);
FFTSMITH_EXPORT void clear();

}  // namespace fftsmith::detail::recent_plans
