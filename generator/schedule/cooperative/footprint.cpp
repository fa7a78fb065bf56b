#include "generator/schedule/cooperative/footprint.hpp"

#include <algorithm>
#include <bit>

namespace fftsmith {
namespace {

/// One element in this many is set aside for padding against bank conflicts.
constexpr Int padding_share = 64;
constexpr Int max_resident_groups = 32;

/// Fitted to what NVIDIA's compiler allots.
Int item_registers(const KernelShape& shape, const KernelChoice& choice, const Workload& work) {
  const Int bytes = complex_bytes(shape.precision);
  const Int loaded = std::min(loaded_values(shape, choice, work), butterflies_in_flight(1, bytes));
  const double points = as_real(work.most_points);
  double values =
      (shape.real ? 1.03 : 1.11) * points + 0.7 * std::max(as_real(loaded) - points, 0.0) + 0.5;
  if (shape.twiddled) values += 4;
  if (work.convolves) values += shape.convolves ? 6 + 0.3 * points : 4;
  return static_cast<Int>(values * as_real(bytes) / 4) + 13;
}

/// As far as a unit's local memory goes.
Int groups_that_fit(Int local_bytes, const DeviceProfile& profile) {
  if (local_bytes > profile.local_bytes) return 0;
  return std::clamp<Int>(profile.unit_local_bytes / (local_bytes + profile.group_overhead_bytes), 1,
                         max_resident_groups);
}

}  // namespace

Footprint footprint(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                    const DeviceProfile& profile) {
  Footprint used{.local_bytes = shape.reserved_bytes};
  if (choice.stage_in || choice.stage_out || work.passes.size() > 1) {
    const Int elements = work.elements * choice.lines;
    const Int bare = used.local_bytes + elements * complex_bytes(shape.precision);
    used.local_bytes = bare + elements / padding_share * complex_bytes(shape.precision);
    used.is_swizzled = !shape.real && std::has_single_bit(as_size(elements)) &&
                       groups_that_fit(used.local_bytes, profile) < groups_that_fit(bare, profile);
    // Other tiles have an odd extent, which spreads them well enough.
    if (used.is_swizzled || used.local_bytes > profile.local_bytes) used.local_bytes = bare;
  }
  if (used.local_bytes > profile.local_bytes || choice.group_size > profile.max_group_size)
    return used;

  const Needs others = shape.shared.value_or(Needs{});
  used.registers = std::max(item_registers(shape, choice, work), others.registers);
  const Int items = round_up(choice.group_size, profile.warp_size);
  const Int claimed = std::max<Int>(
      std::max(used.local_bytes, others.local_bytes) + profile.group_overhead_bytes, 1);
  const auto resident = [&](Int registers) {
    const Int allotted = std::max<Int>(round_up(registers, 8), 32);
    // Each quarter of a unit has its own registers, and takes whole warps.
    const Int warps = profile.unit_registers / (4 * allotted * profile.warp_size) * 4;
    const Int groups =
        std::min({profile.unit_local_bytes / claimed, warps * profile.warp_size / items,
                  profile.unit_items / items, max_resident_groups});
    return std::max<Int>(groups, 1);
  };
  // Columns take large tiles, so one register too many can halve the groups that a unit holds.
  const bool is_limited =
      profile.limits_registers &&
      (shape.shared || (shape.has_columns() && !work.convolves && !shape.is_fused()));
  used.resident_groups = resident(is_limited ? used.registers : used.registers * 5 / 4);
  used.most_resident_groups = resident(used.registers * 9 / 10);
  if (is_limited) {
    const Int items_in_quarter =
        round_up(ceil_div(used.resident_groups * items, 4), profile.warp_size);
    used.register_limit =
        std::min(profile.unit_registers / 4 / items_in_quarter / 8 * 8, profile.item_registers);
  }
  used.unit_local_bytes = claimed * used.most_resident_groups;
  return used;
}

Int spare_local_bytes(const Footprint& used, const DeviceProfile& profile) {
  const Int free_of_cache = profile.unit_local_bytes - profile.local_bytes_from_cache;
  const Int unit =
      used.unit_local_bytes <= free_of_cache ? free_of_cache : profile.unit_local_bytes;
  const Int share = unit / used.most_resident_groups - profile.group_overhead_bytes;
  return std::max<Int>(std::min(share, profile.local_bytes) - used.local_bytes, 0);
}

Int loaded_values(const KernelShape& shape, const KernelChoice& choice, const Workload& work) {
  if (choice.stages(shape.loads_in()))
    return ceil_div(work.elements * choice.lines, choice.group_size);
  const PassWork& pass = shape.loads_in() ? work.passes.front() : work.passes.back();
  return ceil_div(pass.butterflies * choice.lines, choice.group_size) * pass.points;
}

std::optional<Int> direct_run(const KernelShape& shape, const std::vector<Factoring>& axes,
                              bool is_in) {
  const Access& access = shape.side(is_in);
  const bool first_pass = is_in || shape.convolves;
  const std::size_t axis = first_pass ? 0 : axes.size() - 1;
  if (access.pattern != Access::Pattern::along || access.axis != axis) return {};
  const std::vector<Int>& radices = axes[axis].radices;
  if (shape.has_half_spectrum() && !is_in && radices.size() > 1) return radices.front() / 2 + 1;
  return shape.lengths[axis] / (first_pass ? radices.front() : radices.back());
}

Int butterflies_in_flight(Int radix, Int element_bytes) {
  constexpr Int bytes_in_flight = 256;
  return std::max<Int>(bytes_in_flight / (radix * element_bytes), 1);
}

}  // namespace fftsmith
