#pragma once

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"
#include "generator/kernel/scheduler.hpp"

namespace fftsmith {

/// For CPUs. A group is one work-item, which gives each line a lane of its vectors.
class Lanes final : public Scheduler {
 public:
  [[nodiscard]] const char* name() const override { return "lanes"; }
  [[nodiscard]] Schedule family() const override { return Schedule::lanes; }
  [[nodiscard]] Limits limits(Precision precision, const DeviceProfile& profile) const override;
  [[nodiscard]] Movement movement() const override;
  void for_each_launch(const KernelShape& shape, KernelChoice& choice, const Workload& work,
                       const std::vector<Int>& line_counts, const DeviceProfile& profile,
                       const std::function<void()>& visit) const override;
  [[nodiscard]] bool allows(const KernelShape& shape, const KernelChoice& choice,
                            const DeviceProfile& profile) const override;
  [[nodiscard]] GroupCycles cost_model(const DeviceProfile& profile,
                                       const Coefficients& given) const override;
  void write(Body& body, const KernelChoice& choice, const DeviceProfile& profile) const override;

 private:
  /// One element in this many is set aside for padding against cache conflicts.
  static constexpr Int padding_share = 64;

  static Int tile_bytes(const KernelShape& shape, const Workload& work, Int lines) {
    const Int elements = work.elements * lines;
    return (elements + elements / padding_share) * complex_bytes(shape.precision);
  }
};

/// Writes the loops that move a group's lines between memory and the lanes of the tile. They use
/// `places`, which locates each line, and `lines_here` if some lanes may be spare.
void write_lanes_staging(Body& body, const Tile& tile, bool stores);

}  // namespace fftsmith
