#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "generator/tuning/tuned_planner.hpp"

namespace fftsmith {

/// Microseconds.
struct CourseTiming {
  double total = 0;
  /// Of each step of the course's solution.
  std::vector<double> steps{};
};

/// Runs courses for the search: on a device, or in a test on a model of one.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  /// How many courses it pays to try at once.
  [[nodiscard]] virtual std::size_t width() const = 0;
  /// Times the course whose results the others must match.
  virtual CourseTiming start(const Course& baseline) = 0;
  /// No time for a course that does not build, does not run, or gives other results.
  virtual std::vector<std::optional<CourseTiming>> try_out(const std::vector<Course>& courses) = 0;
  /// Times two courses that have passed, in turns, so that both meet the same disturbances.
  virtual std::vector<std::pair<CourseTiming, CourseTiming>> compare(const Course& one,
                                                                     const Course& other,
                                                                     int rounds) = 0;
};

/// What to record of a search.
struct Finding {
  Subject subject;
  Decision decision;
  double microseconds;
  double baseline_microseconds;
};

/// Looks for a faster course than `baseline` until `spent()`, the share of the budget that is gone,
/// reaches 1. Returns the winner's kernels where they are news, and last its makeup.
std::vector<Finding> search(TunedPlanner& planner, const Course& baseline, Stopwatch& stopwatch,
                            const std::function<double()>& spent);

}  // namespace fftsmith
