#include "generator/plan/cost.hpp"

#include <algorithm>
#include <cmath>

// The cooperative constants are fitted to kernels timed on an H200; those for lanes are estimates
// for AVX2 cores. They rank choices; they do not promise times.
namespace fftsmith {
namespace {

constexpr double launch_cycles = 4000;

/// How one group meets global memory on one side.
struct Traffic {
  double bytes;
  /// The bytes in a row that the group touches, and that neighbouring items touch at once.
  double group_run;
  double item_run;
  bool aligned;
};

Traffic traffic_of(const KernelShape& shape, const KernelChoice& choice, bool is_in) {
  const Access& access = is_in ? shape.in : shape.out;
  const Int line_bytes =
      product(shape.lengths) * complex_bytes(shape.precision) / (shape.real ? 2 : 1);
  const Int group_run = access.pattern == Access::Pattern::across
                            ? std::min(access.run, choice.lines)
                            : access.run * (access.lines_adjoin ? choice.lines : 1);
  const bool staged = is_in ? choice.stage_in : choice.stage_out;
  const std::optional<Int> item_run = staged ? std::nullopt : direct_run(shape, choice.axes, is_in);

  return {as_real(line_bytes * choice.lines * access.sixteenths) / 16,
          as_real(group_run * access.element_bytes),
          as_real(item_run.value_or(group_run) * access.element_bytes), access.aligned};
}

/// A maximum that also feels the runners-up, since resources never overlap perfectly.
double soft_maximum(std::initializer_list<double> values) {
  double sum = 0;
  for (const double value : values) sum += value * value * value;
  return std::cbrt(sum);
}

double cooperative_memory_cycles(const KernelShape& shape, const KernelChoice& choice,
                                 const Footprint& used, const DeviceProfile& profile) {
  double bytes = 0;
  bool ragged = product(shape.lengths) % 16 != 0;
  for (const bool is_in : {true, false}) {
    const Traffic side = traffic_of(shape, choice, is_in);
    // Each run costs as much as some more bytes would; a store to part of a sector, many more.
    const bool stores = is_in == shape.mirrored;
    const double group_gaps = (stores ? 9 : 14) / side.group_run;
    const double item_gaps = (stores ? 13.5 : 8) * std::max(1 / side.item_run - 1.0 / 256, 0.0);
    bytes += side.bytes *
             (1 + group_gaps + item_gaps + (stores && !side.aligned ? 35 / side.item_run : 0));
    ragged = ragged || !side.aligned;
  }
  // Twiddles and the ends of ragged runs are what a shrunken cache loses first.
  const Int from_cache =
      used.unit_local_bytes - (profile.unit_local_bytes - profile.local_bytes_from_cache);
  if (profile.local_bytes_from_cache > 0 && from_cache > 0) {
    const bool takes_all = 2 * from_cache > profile.local_bytes_from_cache;
    bytes *= 1.06 + (takes_all && shape.twiddled ? 0.09 : 0) + (takes_all && ragged ? 0.1 : 0);
  }
  return bytes / profile.bytes_per_cycle;
}

double cooperative_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                                const Workload& work, const DeviceProfile& profile, Int groups) {
  const Footprint used = footprint(shape, choice, work, profile);
  const double slowdown = shape.precision == Precision::float64 ? profile.double_slowdown : 1;
  const Int elements = work.elements * choice.lines;
  // Instructions of all items together, and the cycles that one item's share takes in sequence.
  double instructions =
      shape.has_half_spectrum() ? (choice.stage_out ? 12 : 29) * as_real(elements) : 0;
  double serial = 1370;
  for (const PassWork& pass : work.passes) {
    const Int count = pass.butterflies * choice.lines;
    const double operations = pass.operations * slowdown;
    instructions += as_real(round_up(count, profile.warp_size)) *
                    (1.1 * operations + 0.33 * as_real(pass.points) + 19);
    serial += as_real(ceil_div(count, choice.group_size)) *
                  (1.07 * operations + 2.6 * as_real(pass.points) + 34) +
              18;
  }
  double exchanges = as_real(std::ssize(work.passes) - 1);
  for (const bool is_in : {true, false}) {
    if (!(is_in ? choice.stage_in : choice.stage_out)) continue;
    const Int count =
        product(shape.lengths) * choice.lines / (shape.has_half_spectrum() && !is_in ? 2 : 1);
    instructions += as_real(count) * (choice.axes.front().prime > 0 ? 18 : 13);
    serial += as_real(ceil_div(count, choice.group_size)) * 6.7 + 18;
    ++exchanges;
  }

  const Int bytes = complex_bytes(shape.precision);
  const Int allowed_registers =
      std::min(profile.item_registers,
               profile.unit_registers / round_up(choice.group_size, profile.warp_size));
  const double crowding =
      std::max(as_real(work.most_points * bytes * 5 / 16 + 16) / as_real(allowed_registers), 1.0);
  const double compute =
      (instructions / profile.operations_per_cycle + exchanges * as_real(elements * bytes) / 128) *
      crowding;

  // With units idle, a busy one gets more than its share of the bandwidth.
  const double share = std::clamp(as_real(profile.compute_units) / as_real(groups), 1.0, 3.0);
  const double memory = cooperative_memory_cycles(shape, choice, used, profile) / share;
  const double alone = serial + 0.17 * memory + 0.7 * compute;
  const Int resident = std::min(used.resident_groups, ceil_div(groups, profile.compute_units));
  // Smaller tiles mix the phases of a unit's groups more finely.
  const double coarseness = 1 + 0.032 * std::log2(std::max(as_real(used.local_bytes) / 4096, 1.0));
  const double cycles =
      coarseness * soft_maximum({memory, compute, alone / as_real(resident), 130});
  // However light the kernel, it does not beat a copy.
  const double copy =
      1.14 * (traffic_of(shape, choice, true).bytes + traffic_of(shape, choice, false).bytes) /
      (profile.bytes_per_cycle * share);
  return std::max(cycles, copy + (cycles - copy) / 3 + copy / 16);
}

double lanes_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                          const Workload& work, const DeviceProfile& profile) {
  const Int lanes = lane_count(shape.precision, profile);
  const Int vector_tile_bytes = work.elements * lanes * complex_bytes(shape.precision);
  // Beyond the first-level cache, every pass waits for the next.
  const double touch = vector_tile_bytes > 256 * kibibyte  ? 9
                       : vector_tile_bytes > 32 * kibibyte ? 6
                                                           : 4;
  double operations = 0;
  for (const PassWork& pass : work.passes) {
    // Sixteen vector registers hold six points and their temporaries.
    const double spills =
        as_real(std::max<Int>(pass.points - 6, 0)) * std::log2(as_real(pass.points));
    operations +=
        as_real(pass.butterflies) * (pass.operations + touch * as_real(pass.points) + spills + 8);
  }

  double bytes = 0;
  for (const bool is_in : {true, false}) {
    const Access& access = is_in ? shape.in : shape.out;
    const bool by_vectors = access.uniform && access.pattern != Access::Pattern::scattered;
    operations += as_real(work.elements) * (by_vectors ? 12 : 80);
    const Traffic side = traffic_of(shape, choice, is_in);
    bytes += side.bytes * (1 + (side.aligned ? 96 : 192) / side.group_run);
  }
  return 200 + as_real(choice.lines / lanes) * operations / 2 + bytes / profile.bytes_per_cycle;
}

}  // namespace

double copy_cycles(Int bytes, const DeviceProfile& profile) {
  return launch_cycles +
         2 * as_real(bytes) / profile.bytes_per_cycle / as_real(profile.compute_units);
}

double kernel_cycles(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                     const DeviceProfile& profile) {
  const Int groups = ceil_div(shape.lines, choice.lines);
  const double each = profile.schedule == Schedule::lanes
                          ? lanes_group_cycles(shape, choice, work, profile)
                          : cooperative_group_cycles(shape, choice, work, profile, groups);
  return launch_cycles + as_real(ceil_div(groups, profile.compute_units)) * each;
}

}  // namespace fftsmith
