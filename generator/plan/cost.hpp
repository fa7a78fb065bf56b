#pragma once

#include <map>

#include "generator/schedule/schedulers.hpp"

namespace fftsmith {

/// The cost model errs, but not by this much.
constexpr double hopeless_ratio = 1.8;

/// Estimates times on one device, in cycles of a compute unit. Each scheduler prices its own
/// groups.
class CostModel {
 public:
  explicit CostModel(DeviceProfile profile) : profile_(std::move(profile)) {
    for (const Scheduler* scheduler : schedulers_for(profile_))
      models_[scheduler] = scheduler->cost_model(profile_, {profile_.costs, scheduler->name()});
  }

  /// With every coefficient of its schedulers listed.
  [[nodiscard]] const DeviceProfile& profile() const { return profile_; }

  /// Of a kernel that fits.
  [[nodiscard]] double cycles(const KernelShape& shape, const KernelChoice& choice) const {
    return cycles(shape, choice, workload_of(shape, choice.axes));
  }
  [[nodiscard]] double cycles(const KernelShape& shape, const KernelChoice& choice,
                              const Workload& work) const {
    return profile_.launch_cycles +
           work_cycles(shape, choice, work, ceil_div(shape.lines, choice.lines));
  }
  /// Without the launch, for so many groups that each take the choice's lines.
  [[nodiscard]] double work_cycles(const KernelShape& shape, const KernelChoice& choice,
                                   const Workload& work, Int groups) const {
    return as_real(ceil_div(groups, profile_.compute_units)) *
           models_.at(choice.scheduler)(shape, choice, work, groups);
  }
  /// Of a kernel that only reads and writes this many bytes in all.
  [[nodiscard]] double copy_cycles(Int bytes) const {
    return profile_.launch_cycles +
           as_real(bytes) / profile_.bytes_per_cycle / as_real(profile_.compute_units);
  }

 private:
  DeviceProfile profile_;
  std::map<const Scheduler*, GroupCycles> models_;
};

}  // namespace fftsmith
