#include "generator/plan/cost.hpp"

#include <algorithm>
#include <cmath>

// The cooperative constants are fitted to kernels timed on an H200; those for lanes follow
// timings on AVX2 cores. They rank choices; they do not promise times.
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
  /// The radices end the items' runs inside a sector.
  bool ragged_items;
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

  return {as_real(line_bytes * choice.lines) * access.traffic,
          as_real(group_run * access.element_bytes),
          as_real(item_run.value_or(group_run) * access.element_bytes), access.aligned,
          item_run && *item_run * access.element_bytes % 32 != 0};
}

/// A maximum that also feels the runners-up, since resources never overlap perfectly.
double soft_maximum(std::initializer_list<double> values) {
  double sum = 0;
  for (const double value : values) sum += value * value * std::sqrt(value);
  return std::pow(sum, 0.4);
}

/// Each run costs as much as some more bytes would; a store to part of a sector, many more.
double paid_bytes(const Traffic& side, bool stores) {
  const double group_gaps = (stores ? 3 : 13) / side.group_run;
  const double item_gaps = (stores ? 12.5 : 7) * std::max(1 / side.item_run - 1.0 / 256, 0.0);
  const double part_sectors =
      (side.aligned ? 0 : 33) + (side.ragged_items ? 17 : 0) + (side.group_run <= 32 ? 11 : 0);
  return side.bytes * (1 + group_gaps + item_gaps + (stores ? part_sectors / side.item_run : 0));
}

double cooperative_memory_cycles(const KernelShape& shape, const KernelChoice& choice,
                                 const Footprint& used, const DeviceProfile& profile) {
  double bytes = 0;
  bool ragged = product(shape.lengths) % 16 != 0;
  const bool across = shape.has_columns();
  bool straddles = false;
  for (const bool is_in : {true, false}) {
    const Access& access = is_in ? shape.in : shape.out;
    const Traffic side = traffic_of(shape, choice, is_in);
    bytes += paid_bytes(side, is_in == shape.mirrored);
    // Butterflies that load half a spectrum themselves walk it both ways.
    if (shape.has_half_spectrum() && !is_in && !choice.stage_out)
      bytes += 8 * side.bytes / side.item_run;
    ragged = ragged || !access.aligned;
    if (access.pattern != Access::Pattern::across) continue;

    straddles = straddles || (access.run % choice.lines != 0 && access.run < shape.lines);
  }
  // Lines with spectra of their own fetch them from the outer cache, in the midst of their work.
  if (shape.convolves && (across || shape.twiddled))
    bytes += 0.3 * as_real(product(shape.lengths) * choice.lines * complex_bytes(shape.precision));
  double slowdown = 1 + (straddles ? 0.075 : 0) + (shape.convolves && across ? 0.4 : 0);
  // The ends of ragged runs are what a shrunken cache loses first.
  const Int from_cache =
      used.unit_local_bytes - (profile.unit_local_bytes - profile.local_bytes_from_cache);
  if (profile.local_bytes_from_cache > 0 && from_cache > 0)
    slowdown += 2 * from_cache <= profile.local_bytes_from_cache ? 0.035 : ragged ? 0.17 : 0.1;
  return bytes * slowdown / profile.bytes_per_cycle;
}

struct Computation {
  /// The cycles that a group keeps its unit's arithmetic and local memory busy.
  double busy;
  /// The cycles that one item's share takes in sequence.
  double serial;
};

Computation computation_of(const KernelShape& shape, const KernelChoice& choice,
                           const Workload& work, const DeviceProfile& profile) {
  const double slowdown = shape.precision == Precision::float64 ? profile.double_slowdown : 1;
  const Int bytes = complex_bytes(shape.precision);
  const Int elements = work.elements * choice.lines;
  double instructions =
      shape.has_half_spectrum() ? (choice.stage_out ? 22 : 25) * as_real(elements) : 0;
  double serial = 0;
  for (const PassWork& pass : work.passes) {
    const Int count = pass.butterflies * choice.lines;
    const double operations = pass.operations * slowdown;
    instructions += as_real(round_up(count, profile.warp_size)) *
                    (0.75 * operations + 0.7 * pass.table_loads * as_real(bytes) + 19);
    serial +=
        as_real(ceil_div(count, choice.group_size)) * (2 * operations + 0.9 * as_real(pass.points));
  }
  double exchanges = as_real(std::ssize(work.passes) - 1);
  for (const bool is_in : {true, false}) {
    if (!(is_in ? choice.stage_in : choice.stage_out)) continue;
    const Int count =
        product(shape.lengths) * choice.lines / (shape.has_half_spectrum() && !is_in ? 2 : 1);
    instructions += as_real(count) * (choice.axes.front().prime > 0 ? 17.5 : 9.5);
    serial += as_real(ceil_div(count, choice.group_size)) * 15;
    ++exchanges;
  }
  // Padding cannot keep odd sizes wholly free of bank conflicts.
  if (product(shape.lengths) % 16 != 0) exchanges *= 1.6;

  const Int allowed_registers =
      std::min(profile.item_registers,
               profile.unit_registers / round_up(choice.group_size, profile.warp_size));
  const double crowding =
      std::max(as_real(work.most_points * bytes * 5 / 16 + 16) / as_real(allowed_registers), 1.0);
  return {crowding * (instructions / profile.operations_per_cycle +
                      exchanges * as_real(elements * bytes) / 175),
          serial};
}

double cooperative_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                                const Workload& work, const DeviceProfile& profile, Int groups) {
  const Footprint used = footprint(shape, choice, work, profile);
  const auto [compute, serial] = computation_of(shape, choice, work, profile);
  // With units idle, a busy one gets more than its share of the bandwidth.
  const double share = std::clamp(as_real(profile.compute_units) / as_real(groups), 1.0, 3.0);
  const double memory = cooperative_memory_cycles(shape, choice, used, profile) / share;

  const Int in_flight = butterflies_in_flight(1, complex_bytes(shape.precision));
  const Int trips = ceil_div(loaded_values(shape, choice, work),
                             std::max(in_flight + in_flight / 8, work.most_points));
  const double alone = 1300 * as_real(trips) + serial + 0.13 * memory + 0.76 * compute;
  // How many groups hide each other's waits depends on the compiler's thrift with registers.
  const Int waves = ceil_div(groups, profile.compute_units);
  const double exposed = 0.2 * alone / as_real(std::min(used.resident_groups, waves)) +
                         0.8 * alone / as_real(std::min(used.most_resident_groups, waves));
  // Smaller tiles mix the phases of a unit's groups more finely.
  const double coarseness = 1 + 0.022 * std::log2(std::max(as_real(used.local_bytes) / 4096, 1.0));
  const double cycles = coarseness * soft_maximum({memory, compute, exposed, 130});

  // However light the kernel, it does not beat a copy.
  const double copy =
      1.15 * (traffic_of(shape, choice, true).bytes + traffic_of(shape, choice, false).bytes) /
      (profile.bytes_per_cycle * share);
  return std::max(cycles, copy + (cycles - copy) / 10);
}

double lanes_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                          const Workload& work, const DeviceProfile& profile) {
  const Int lanes = lane_count(shape.precision, profile);
  const Int vector_tile_bytes = work.elements * lanes * complex_bytes(shape.precision);
  // Beyond the first-level cache, every pass waits for the next.
  const double touch = vector_tile_bytes > 256 * kibibyte  ? 6
                       : vector_tile_bytes > 32 * kibibyte ? 3
                                                           : 2;
  double operations = 0;
  for (const PassWork& pass : work.passes) {
    // Sixteen vector registers hold eight points at most.
    const double spills =
        2 * as_real(std::max<Int>(pass.points - 8, 0)) * std::log2(as_real(pass.points));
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
  // Staging fills the whole tile before the first pass reads any of it.
  if (vector_tile_bytes * choice.lines / lanes > 16 * kibibyte)
    operations += 4 * as_real(work.elements);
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
