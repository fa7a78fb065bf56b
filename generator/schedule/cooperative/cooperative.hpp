#pragma once

#include "generator/kernel/scheduler.hpp"

namespace fftsmith {

/// For GPUs. A group's work-items share the butterflies of each pass, with a barrier between
/// passes.
class Cooperative final : public Scheduler {
 public:
  [[nodiscard]] const char* name() const override { return "cooperative"; }
  [[nodiscard]] Schedule family() const override { return Schedule::cooperative; }
  [[nodiscard]] Limits limits(Precision precision, const DeviceProfile& profile) const override;
  [[nodiscard]] Movement movement() const override;
  void for_each_launch(const KernelShape& shape, KernelChoice& choice, const Workload& work,
                       const std::vector<Int>& line_counts, const DeviceProfile& profile,
                       const std::function<void()>& visit) const override;
  [[nodiscard]] bool allows(const KernelShape& shape, const KernelChoice& choice,
                            const DeviceProfile& profile) const override;
  [[nodiscard]] Needs needs(const KernelShape& shape, const KernelChoice& choice,
                            const Workload& work, const DeviceProfile& profile) const override;
  [[nodiscard]] Int resident_groups(const KernelShape& shape, const KernelChoice& choice,
                                    const Workload& work,
                                    const DeviceProfile& profile) const override;
  [[nodiscard]] GroupCycles cost_model(const DeviceProfile& profile,
                                       const Coefficients& given) const override;
  void write(Body& body, const KernelChoice& choice, const DeviceProfile& profile) const override;
};

}  // namespace fftsmith
