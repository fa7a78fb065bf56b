#include <algorithm>
#include <cmath>

#include "generator/schedule/cooperative/cooperative.hpp"
#include "generator/schedule/cooperative/footprint.hpp"

namespace fftsmith {
namespace {

/// The usual values come from an H200. They rank choices; they do not promise times.
struct Costs {
  /// Valid only while the others are initialised.
  const Coefficients& given;

  // The bytes that each run of neighbours costs beside its own: a group's run, and one that
  // neighbouring items touch at once. A store to part of a sector costs many more.
  double load_gap = given("load_gap", 13);
  double store_gap = given("store_gap", 3);
  double item_load_gap = given("item_load_gap", 7);
  double item_store_gap = given("item_store_gap", 12.5);
  double unaligned_store = given("unaligned_store", 33);
  double ragged_store = given("ragged_store", 17);
  double short_store = given("short_store", 11);
  double two_way_gap = given("two_way_gap", 8);
  // Shares by which the traffic grows.
  double row_spectrum = given("row_spectrum", 0.3);
  double straddling_groups = given("straddling_groups", 0.075);
  double convolved_columns = given("convolved_columns", 0.4);
  double half_cache = given("half_cache", 0.035);
  double no_cache = given("no_cache", 0.1);
  double no_cache_ragged = given("no_cache_ragged", 0.17);
  // The most that a busy unit gets of the bandwidth while others are idle, over its share.
  double burst = given("burst", 3);

  // Instructions.
  double operation = given("operation", 0.75);
  double table_byte = given("table_byte", 0.7);
  double butterfly = given("butterfly", 19);
  double staged_element = given("staged_element", 9.5);
  double permuted_element = given("permuted_element", 17.5);
  double staged_half_spectrum = given("staged_half_spectrum", 22);
  double direct_half_spectrum = given("direct_half_spectrum", 25);
  // Local memory, and the factor by which odd sizes slow it.
  double local_bytes_per_cycle = given("local_bytes_per_cycle", 175);
  double bank_conflicts = given("bank_conflicts", 1.6);

  // Cycles in the life of one work-item, and the shares of a group's work that add to them.
  double memory_latency = given("memory_latency", 1300);
  double operation_latency = given("operation_latency", 2);
  double point_latency = given("point_latency", 0.9);
  double staging_latency = given("staging_latency", 15);
  double exposed_memory = given("exposed_memory", 0.13);
  double exposed_compute = given("exposed_compute", 0.76);
  // How far the compiler can be trusted to be thrifty with registers, and how far not.
  double thrifty_registers = given("thrifty_registers", 0.8);
  double lavish_registers = given("lavish_registers", 0.2);
  // The slowdown for each doubling of the tile, whose phases then mix less finely with others'.
  double coarse_tile = given("coarse_tile", 0.022);
  double least_cycles = given("least_cycles", 130);
  // A copy's time over that of its bytes, and the share of a gain beyond a copy that still counts.
  double copy = given("copy", 1.15);
  double beyond_copy = given("beyond_copy", 0.1);

  // Where the data stay in the cache: the burst, and factors on loads and on an item's waits.
  double cached_burst = given("cached_burst", 9);
  double cached_load = given("cached_load", 0.52);
  double cached_latency = given("cached_latency", 0.65);
  double cached_serial = given("cached_serial", 0.5);
  // In a shared launch: each ticket, and each place in the queue for the first ones.
  double ticket = given("ticket", 90);
  double ticket_queue = given("ticket_queue", 5.8);
};

/// Items' runs of this size cost nothing of their own, and tiles of this size mix fully.
constexpr double whole_run_bytes = 256;
constexpr double fine_tile_bytes = 4096;

/// A maximum that also feels the runners-up, since resources never overlap perfectly.
double soft_maximum(std::initializer_list<double> values) {
  double sum = 0;
  for (const double value : values) sum += value * value * std::sqrt(value);
  return std::pow(sum, 0.4);
}

/// The estimate for one kernel.
struct Estimate {
  const Costs& cost;
  const DeviceProfile& profile;
  const KernelShape& shape;
  const KernelChoice& choice;
  const Workload& work;
  Int groups;
  Footprint used = footprint(shape, choice, work, profile);
  Int points = product(shape.lengths);
  Int value_bytes = complex_bytes(shape.precision);
  /// Padding cannot keep its tile wholly free of bank conflicts, and its runs end inside sectors.
  bool is_odd = points % 16 != 0;
  bool is_cached = profile.caches(shape.lines * points * value_bytes / (shape.real ? 2 : 1));

  [[nodiscard]] double dearness(bool is_in) const {
    return is_cached && !shape.stores(is_in) ? cost.cached_load : 1;
  }

  [[nodiscard]] double paid_bytes(bool is_in) const {
    const Access& access = shape.side(is_in);
    const auto [bytes, group_run] = traffic_of(shape, choice.lines, is_in);
    const std::optional<Int> cut =
        choice.stages(is_in) ? std::nullopt : direct_run(shape, choice.axes, is_in);
    const double item_run = cut ? as_real(*cut * access.element_bytes) : group_run;
    const bool stores = shape.stores(is_in);

    double gap = (stores ? cost.item_store_gap : cost.item_load_gap) *
                 std::max(1 - item_run / whole_run_bytes, 0.0);
    if (stores && !access.aligned) gap += cost.unaligned_store;
    if (stores && cut && *cut * access.element_bytes % sector_bytes != 0) gap += cost.ragged_store;
    if (stores && group_run <= sector_bytes) gap += cost.short_store;
    // Butterflies that meet half a spectrum themselves walk it both ways.
    if (shape.has_half_spectrum() && !is_in && !choice.stage_out) gap += cost.two_way_gap;
    return dearness(is_in) * bytes *
           (1 + (stores ? cost.store_gap : cost.load_gap) / group_run + gap / item_run);
  }

  [[nodiscard]] double memory_cycles() const {
    double bytes = paid_bytes(true) + paid_bytes(false);
    // Lines with spectra of their own fetch them from the outer cache, in the midst of their work.
    if (shape.convolves && (shape.has_columns() || shape.twiddled))
      bytes += cost.row_spectrum * as_real(points * choice.lines * value_bytes);

    const auto straddles = [&](const Access& access) {
      return access.pattern == Access::Pattern::across && access.run % choice.lines != 0 &&
             access.run < shape.lines && !shape.is_fused();
    };
    double slowdown = 1;
    if (straddles(shape.in) || straddles(shape.out)) slowdown += cost.straddling_groups;
    if (shape.convolves && shape.has_columns()) slowdown += cost.convolved_columns;
    const Int cache = profile.local_bytes_from_cache;
    if (const Int taken = used.unit_local_bytes - (profile.unit_local_bytes - cache);
        cache > 0 && taken > 0) {
      // The ends of ragged runs are what a shrunken cache loses first.
      const bool ragged = is_odd || !shape.in.aligned || !shape.out.aligned;
      slowdown += 2 * taken <= cache ? cost.half_cache
                  : ragged           ? cost.no_cache_ragged
                                     : cost.no_cache;
    }
    return bytes * slowdown / profile.bytes_per_cycle;
  }

  /// The cycles that a group keeps its unit's arithmetic and local memory busy, and those that one
  /// item's share takes in sequence.
  [[nodiscard]] std::pair<double, double> compute_cycles() const {
    const double slowdown = shape.precision == Precision::float64 ? profile.double_slowdown : 1;
    const double elements = as_real(work.elements * choice.lines);
    double instructions = 0;
    if (shape.has_half_spectrum())
      instructions =
          elements * (choice.stage_out ? cost.staged_half_spectrum : cost.direct_half_spectrum);
    double serial = 0;
    for (const PassWork& pass : work.passes) {
      const Int count = pass.butterflies * choice.lines;
      const double operations = pass.operations * slowdown;
      instructions += as_real(round_up(count, profile.warp_size)) *
                      (cost.operation * operations +
                       cost.table_byte * pass.table_loads * as_real(value_bytes) + cost.butterfly);
      serial += as_real(ceil_div(count, choice.group_size)) *
                (cost.operation_latency * operations + cost.point_latency * as_real(pass.points));
    }
    double exchanges = as_real(std::ssize(work.passes) - 1);
    for (const bool is_in : {true, false}) {
      if (shape.side(is_in).is_on_chip()) exchanges += 0.5;
      if (!choice.stages(is_in)) continue;
      const Int count = points * choice.lines / (shape.has_half_spectrum() && !is_in ? 2 : 1);
      instructions += as_real(count) * (choice.axes.front().is_permuted() ? cost.permuted_element
                                                                          : cost.staged_element);
      serial += as_real(ceil_div(count, choice.group_size)) * cost.staging_latency;
      ++exchanges;
    }
    if (is_odd) exchanges *= cost.bank_conflicts;

    // A butterfly's points, a quarter more for temporaries, and indices.
    const Int registers = work.most_points * value_bytes * 5 / 16 + 16;
    const Int allowed =
        std::clamp<Int>(profile.unit_registers / round_up(choice.group_size, profile.warp_size), 1,
                        profile.item_registers);
    const double spilling = std::max(as_real(registers) / as_real(allowed), 1.0);
    return {spilling * (instructions / profile.operations_per_cycle +
                        exchanges * elements * as_real(value_bytes) / cost.local_bytes_per_cycle),
            serial};
  }

  [[nodiscard]] double cycles() const {
    const auto [compute, serial] = compute_cycles();
    const double share = std::max(std::min(as_real(profile.compute_units) / as_real(groups),
                                           is_cached ? cost.cached_burst : cost.burst),
                                  1.0);
    const double memory = memory_cycles() / share;

    const Int in_flight = butterflies_in_flight(1, value_bytes);
    const Int trips = shape.side(shape.loads_in()).is_on_chip()
                          ? 0
                          : ceil_div(loaded_values(shape, choice, work),
                                     std::max(in_flight + in_flight / 8, work.most_points));
    const double alone =
        (is_cached ? cost.cached_latency : 1) * cost.memory_latency * as_real(trips) +
        (is_cached ? cost.cached_serial : 1) * serial + cost.exposed_memory * memory +
        cost.exposed_compute * compute;
    // Resident groups hide each other's waits.
    const Int waves = ceil_div(groups, profile.compute_units);
    const double exposed =
        cost.lavish_registers * alone / as_real(std::min(used.resident_groups, waves)) +
        cost.thrifty_registers * alone / as_real(std::min(used.most_resident_groups, waves));
    const double doublings = std::log2(std::max(as_real(used.local_bytes) / fine_tile_bytes, 1.0));
    const double cycles = (1 + cost.coarse_tile * doublings) *
                          soft_maximum({memory, compute, exposed, cost.least_cycles});

    // However light the kernel, it does not beat a copy.
    const double bytes = dearness(true) * traffic_of(shape, choice.lines, true).bytes +
                         dearness(false) * traffic_of(shape, choice.lines, false).bytes;
    const double copy = cost.copy * bytes / (profile.bytes_per_cycle * share);
    return std::max(cycles, copy + (cycles - copy) * cost.beyond_copy) + ticket_cycles(waves);
  }

  [[nodiscard]] double ticket_cycles(Int waves) const {
    if (!shape.shared) return 0;
    const Int first_tickets = std::min(groups, profile.compute_units * used.most_resident_groups);
    return cost.ticket + cost.ticket_queue * as_real(first_tickets) / as_real(waves);
  }
};

}  // namespace

GroupCycles Cooperative::cost_model(const DeviceProfile& profile, const Coefficients& given) const {
  return [profile, costs = Costs{given}](const KernelShape& shape, const KernelChoice& choice,
                                         const Workload& work, Int groups) {
    return Estimate{costs, profile, shape, choice, work, groups}.cycles();
  };
}

}  // namespace fftsmith
