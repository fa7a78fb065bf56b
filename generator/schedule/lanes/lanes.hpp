#pragma once

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"
#include "generator/kernel/scheduler.hpp"

namespace fftsmith {

constexpr Int cache_line_bytes = 64;
/// As with AVX-512.
constexpr Int widest_vector_bytes = 64;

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

/// Opens a loop of `line` over a group's vectors of lines, in which `place` locates the first lane.
/// It uses `places`, which locates each line, and `lines_here` if some lanes may be spare.
Writer::Block vector_loop(Body& body, const char* pragma = "");

/// Writes such loops to move a group's lines between memory and the lanes of the tile. They may
/// lengthen the tile, up to `room` elements in all.
void write_lanes_staging(Body& body, const Tile& tile, bool stores, Int room);

}  // namespace fftsmith
