#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "generator/kernel/workload.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {

class Body;

/// What a scheduler's kernels can hold, in one precision on one device.
struct Limits {
  /// The lines that share each `complex_t`, as the lanes of a vector.
  Int lanes = 1;
  /// A group takes the lanes times a power of two, and no other number of lines.
  bool lines_are_powers_of_two = false;
  /// The most complex points that a butterfly should hold at once.
  Int largest_radix = 0;
  /// The largest prime that gets a butterfly of its own, at a cost that grows with its square.
  Int largest_prime = 0;
  /// The longest complex line that local memory holds.
  Int longest_line = 0;
  /// Runs up to this size leave so much of each memory transaction unused that a split may pay.
  Int short_run_bytes = 0;
};

struct Range {
  Int least;
  Int most;
};

/// What has proved fastest for kernels that only move data: conversions and permutations.
struct Movement {
  Int group_size;
  /// Groups for each compute unit, or 0 for a group to each piece of the work.
  Int groups_per_unit;
  bool minds_alignment;
  /// The most that a work-item moves in one access.
  Int vector_bytes;
  Int vector_elements;
  /// A row of single elements that is shorter than this is run together with the next.
  Int short_row;
  /// The accesses that a work-item has in flight along a row, and the most in a tile.
  Range row_batch;
  Int tile_batch;
  /// Of a tile that transposes: its size, the most elements in a vector, and its height over its
  /// width.
  Int tile_bytes;
  Int tile_vector;
  Int tile_aspect;
};

/// Gives a cost model its coefficients: those of a profile, or else the usual values.
class Coefficients {
 public:
  Coefficients(std::map<std::string, double>& costs, std::string scheduler)
      : costs_(costs), prefix_(std::move(scheduler) + ".") {}

  /// The coefficient joins the costs, which thus come to list all that there are.
  double operator()(const char* name, double usual) const {
    return costs_.try_emplace(prefix_ + name, usual).first->second;
  }

 private:
  std::map<std::string, double>& costs_;
  std::string prefix_;
};

/// The cycles of a compute unit that one work-group takes, in a launch of so many groups.
using GroupCycles =
    std::function<double(const KernelShape&, const KernelChoice&, const Workload&, Int groups)>;

/// A way to spread a kernel's work over work-items and vectors. Each has a folder in schedule/.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// As in tuning records and in the names of coefficients.
  [[nodiscard]] virtual const char* name() const = 0;
  /// The profiles and options that it serves.
  [[nodiscard]] virtual Schedule family() const = 0;
  [[nodiscard]] virtual Limits limits(Precision precision, const DeviceProfile& profile) const = 0;
  [[nodiscard]] virtual Movement movement() const = 0;

  /// Completes a choice that has its radices in each way that fits and is worth a thought, and
  /// calls `visit` for each. Its lines are among `line_counts`, which ascend.
  virtual void for_each_launch(const KernelShape& shape, KernelChoice& choice, const Workload& work,
                               const std::vector<Int>& line_counts, const DeviceProfile& profile,
                               const std::function<void()>& visit) const = 0;
  /// Whether a choice with valid radices and lines makes a right kernel, and one that fits.
  [[nodiscard]] virtual bool allows(const KernelShape& shape, const KernelChoice& choice,
                                    const DeviceProfile& profile) const = 0;
  /// As far as that slows other steps in its launch.
  [[nodiscard]] virtual Needs needs(const KernelShape& /*shape*/, const KernelChoice& /*choice*/,
                                    const Workload& /*work*/,
                                    const DeviceProfile& /*profile*/) const {
    return {};
  }
  /// The most groups that a compute unit runs at once.
  [[nodiscard]] virtual Int resident_groups(const KernelShape& /*shape*/,
                                            const KernelChoice& /*choice*/,
                                            const Workload& /*work*/,
                                            const DeviceProfile& /*profile*/) const {
    return 1;
  }
  [[nodiscard]] virtual GroupCycles cost_model(const DeviceProfile& profile,
                                               const Coefficients& given) const = 0;

  /// Lays out the tile, and writes the statements that take some lines from load to store.
  virtual void write(Body& body, const KernelChoice& choice,
                     const DeviceProfile& profile) const = 0;
};

}  // namespace fftsmith
