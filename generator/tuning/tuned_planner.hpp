#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "generator/plan/whole_transform.hpp"
#include "generator/tuning/sources.hpp"

namespace fftsmith {

/// The FFT kernels of a course, in the order of launch.
std::vector<FftKernel*> kernels_of(Course& course);
Makeup makeup_of(Course course);

/// Plans a transform as the tuning records say, and as the cost model does where they are silent.
/// It refers to what it is made from.
class TunedPlanner {
 public:
  /// Throws ErrorCode::invalid_tuning if the file in FFTSMITH_TUNING is damaged.
  TunedPlanner(const Transform& transform, const Geometry& geometry, const DeviceProfile& profile,
               const Options& options);

  [[nodiscard]] const DeviceProfile& profile() const { return planner_.profile(); }

  /// As plan_transform().
  std::vector<Course> plan();

  /// The cheapest other makeups for the directions of `course`, each as a record of it would be
  /// planned.
  std::vector<Course> alternatives(const Course& course);

  [[nodiscard]] Subject subject_of(const Course& course) const;

 private:
  using Admits = std::function<bool(const KernelRole&)>;

  std::optional<Course> course_admitting(const Course& like, const Admits& admits);
  std::optional<Course> course_made_of(const Course& like, const Makeup& makeup);
  void apply_recorded_choices(Course& course) const;
  /// Every decision for the subject, the most trusted first.
  [[nodiscard]] std::vector<Decision> decisions(const Subject& subject) const;

  const Transform& transform_;
  const Geometry& geometry_;
  const Options& options_;
  Planner planner_;
  std::vector<Source> sources_;
};

}  // namespace fftsmith
