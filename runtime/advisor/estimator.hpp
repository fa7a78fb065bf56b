#pragma once

#include <optional>

#include "fftsmith/advisor.hpp"
#include "fftsmith/outline.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith::advisor {

/// The buffers that a transform runs in.
struct DataSize {
  explicit DataSize(const Transform& transform);

  /// Of each plane. In place the input's holds both sides, and the output has none.
  std::size_t input = 0;
  std::size_t output = 0;
  std::size_t total = 0;
};

/// Fills in the kernels and memory of the advice's transform from its plan.
void describe(Advice& advice, const Outline& outline);

struct Estimate {
  Advice advice;
  double cycles = 0;
  std::size_t table_bytes = 0;
};

/// Asks the planner what transforms would cost on one device.
class Estimator {
 public:
  Estimator(const DeviceProfile& device, Options options);

  /// Throws if the transform has no plan, or its data fits no buffer of the device.
  [[nodiscard]] Estimate estimate(const Transform& transform) const;
  /// None where estimate() would throw ErrorCode::does_not_fit, or it needs more than `max_bytes`.
  [[nodiscard]] std::optional<Estimate> within(const Transform& transform,
                                               std::size_t max_bytes) const;
  /// For a transform whose own batch is within `max_bytes`.
  [[nodiscard]] std::size_t largest_batch(Transform transform, std::size_t max_bytes) const;

 private:
  DeviceProfile profile_;
  Options options_;
};

/// What ranks a size that takes `time`: less is better. Cropping always saves time, so there a lost
/// point counts as much against a size as an added one does in padding.
double demerit(double time, const Transform& sized, const Transform& given, bool crop);

}  // namespace fftsmith::advisor
