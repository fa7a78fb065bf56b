#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "generator/tuning/tuned_planner.hpp"

namespace fftsmith {

/// Microseconds.
struct PipelineTiming {
  double total = 0;
  /// Of each step of the pipeline's solution.
  std::vector<double> steps{};
};

/// Runs pipelines for the search: on a device, or in a test on a model of one.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  /// How many pipelines it pays to try at once.
  [[nodiscard]] virtual std::size_t width() const = 0;
  /// Times the pipeline whose results the others must match.
  virtual PipelineTiming start(const Pipeline& baseline) = 0;
  /// No time for a pipeline that does not build, does not run, or gives other results.
  virtual std::vector<std::optional<PipelineTiming>> try_out(
      const std::vector<Pipeline>& pipelines) = 0;
  /// Times two pipelines that have passed, in turns, so that both meet the same disturbances.
  virtual std::vector<std::pair<PipelineTiming, PipelineTiming>> compare(const Pipeline& one,
                                                                         const Pipeline& other,
                                                                         int rounds) = 0;
};

/// What to record of a search.
struct Finding {
  RecordKey key;
  Decision decision;
  double microseconds;
  double baseline_microseconds;
};

/// Looks for a faster pipeline than `baseline` until `spent()`, the share of the budget that is
/// gone, reaches 1. Returns the winner's kernels where they are news, and last its kernel set.
std::vector<Finding> search(TunedPlanner& planner, const Pipeline& baseline, Stopwatch& stopwatch,
                            const std::function<double()>& spent);

}  // namespace fftsmith
