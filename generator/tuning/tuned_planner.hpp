#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "generator/plan/whole_transform.hpp"
#include "generator/tuning/record_set.hpp"

namespace fftsmith {

/// The FFT kernels of a pipeline, in the order of launch. The parts of a fused kernel or a shared
/// launch have one group size, so the tuner does not vary them.
std::vector<FftKernel*> kernels_of(Pipeline& pipeline, bool with_parts = false);
KernelSet kernel_set_of(Pipeline pipeline);

/// Plans a transform as the tuning records say, and as the cost model does where they are silent.
/// It refers to what it is made from.
class TunedPlanner {
 public:
  /// Throws ErrorCode::invalid_tuning if the file in FFTSMITH_TUNING is damaged.
  TunedPlanner(const Transform& transform, const Geometry& geometry, const DeviceProfile& profile,
               const Options& options, Aim aim = Aim::exact_batch);
  /// With the result of users_sources().
  TunedPlanner(const Transform& transform, const Geometry& geometry, const DeviceProfile& profile,
               const Options& options, Aim aim, std::vector<Source> users);

  [[nodiscard]] const DeviceProfile& profile() const { return planner_.profile(); }

  /// As plan_transform().
  std::vector<Pipeline> plan();
  /// Whether any of the user's records has been about what was planned.
  [[nodiscard]] bool met_users_record() const { return met_users_record_; }

  /// The cheapest other kernel sets for the directions of `pipeline`, each as a record of it would
  /// be planned.
  std::vector<Pipeline> alternatives(const Pipeline& pipeline);

  [[nodiscard]] RecordKey key_of(const Pipeline& pipeline) const;

 private:
  using Admits = std::function<bool(const KernelRole&)>;

  std::optional<Pipeline> pipeline_admitting(const Pipeline& like, const Admits& admits);
  std::optional<Pipeline> pipeline_made_of(const Pipeline& like, const KernelSet& kernel_set);
  void apply_recorded_choices(Pipeline& pipeline);
  /// Every decision for the key, the most trusted first.
  std::vector<Decision> decisions(const RecordKey& key, bool only_users = false);

  const Transform& transform_;
  const Geometry& geometry_;
  const Options& options_;
  Aim aim_;
  Planner planner_;
  std::vector<Source> sources_;
  std::size_t users_sources_;
  bool met_users_record_ = false;
};

/// Plans for the batch's class, unless the user has records for the batch itself.
std::vector<Pipeline> plan_with_records(const Transform& transform, const Geometry& geometry,
                                        const DeviceProfile& profile, const Options& options,
                                        const std::vector<Source>& users);

}  // namespace fftsmith
