#pragma once

// Which size to pad to. The advisor takes transforms without strides, callbacks or a filter. It
// times in a queue and buffers of its own.

#include <cstddef>
#include <optional>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/handles.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

/// The least length from `length` on that has no prime factor above 7. It knows no device.
FFTSMITH_EXPORT std::size_t next_fast_length(std::size_t length);

/// The sizes to consider. Only the transformed axes change, and at most by a factor of 2.
struct SizeSearch {
  /// The most sizes to return.
  std::size_t count = 5;
  /// How many more points a size may have; with `crop`, how many fewer.
  std::optional<double> max_growth_percent{};
  /// Looks at smaller sizes instead of larger ones.
  bool crop = false;
  /// Gives all transformed axes one length.
  bool square = false;
  /// The transformed axes may change places.
  bool allow_transpose = false;
  /// Leaves out sizes whose batch needs more, and finds the largest batch of the others.
  std::optional<std::size_t> max_memory_bytes{};
};

/// The variants of a size to time. What is unset takes both of its values.
struct VariantSearch {
  std::optional<Precision> precision{};
  /// Between real values and a half spectrum, or complex.
  std::optional<bool> real{};
  std::optional<Direction> direction{};
  std::optional<Placement> placement{};
  /// The two values are 1 and a batch that fills the device.
  std::optional<std::size_t> batch{};
};

/// A transform and what it costs.
struct Advice {
  struct Timing {
    /// From the start of the bake to the first result, with the caches as they were.
    double bake_seconds = 0;
    /// For each transform of the batch.
    double seconds = 0;
  };

  Transform transform{};
  Direction direction = Direction::forward;
  std::size_t kernels = 0;
  std::size_t scratch_bytes = 0;
  /// Input, output, scratch and tables.
  std::size_t memory_bytes = 0;
  /// The planner's estimate of the time for the shape that was given, over that for this one.
  /// Unset for variants, and if the given shape has no plan.
  std::optional<double> estimated_speedup{};
  /// The largest batch within SizeSearch::max_memory_bytes, if that is set.
  std::optional<std::size_t> max_batch{};
  /// Unset for recommend_sizes().
  std::optional<Timing> timing{};
};

/// The best sizes near the transform's, best first, by the planner's estimate for its batch in
/// `options.only_direction`, or else the first direction that its kind has. Its own size competes.
/// Nothing is compiled. Throws ErrorCode::does_not_fit if no size meets the search's limits.
FFTSMITH_EXPORT std::vector<Advice> recommend_sizes(Borrowed<cl_device_id> device,
                                                    const Transform& transform,
                                                    const SizeSearch& search = {},
                                                    const Options& options = {});

/// The same for the profile named in `options`, with no OpenCL device.
FFTSMITH_EXPORT std::vector<Advice> recommend_sizes(const Transform& transform,
                                                    const SizeSearch& search,
                                                    const Options& options);

/// The recommended sizes, timed and ranked again.
FFTSMITH_EXPORT std::vector<Advice> find_sizes(Borrowed<cl_context> context,
                                               Borrowed<cl_device_id> device,
                                               const Transform& transform,
                                               const SizeSearch& search = {},
                                               const Options& options = {});

/// Times the variants of a shape that the device can hold, the fastest for each transform first.
FFTSMITH_EXPORT std::vector<Advice> benchmark_variants(Borrowed<cl_context> context,
                                                       Borrowed<cl_device_id> device,
                                                       const std::vector<std::size_t>& shape,
                                                       const VariantSearch& search = {},
                                                       const Options& options = {});

}  // namespace fftsmith
