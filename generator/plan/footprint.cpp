#include "generator/plan/footprint.hpp"

#include <algorithm>

namespace fftsmith {
namespace {

/// One element in this many is set aside for padding against bank and cache conflicts.
constexpr Int padding_share = 64;
/// What drivers keep of a unit's local memory for each group.
constexpr Int group_overhead_bytes = kibibyte;
constexpr Int max_resident_groups = 32;

Int tile_elements_per_line(const KernelShape& shape, const KernelChoice& choice) {
  const Int elements = product(shape.lengths);
  const Int first = choice.axes.front().first_radix();
  return shape.real ? elements / first * (first / 2 + 1) : elements;
}

bool needs_tile(const KernelChoice& choice) {
  return choice.stage_in || choice.stage_out || choice.axes.size() > 1 ||
         choice.axes.front().radices.size() > 1;
}

Int item_registers(const KernelShape& shape, const KernelChoice& choice, Int elements) {
  const Int bytes = complex_bytes(shape.precision);
  Int points = 1;
  for (const Factoring& axis : choice.axes) {
    const bool starts_real = shape.real && &axis == &choice.axes.front();
    for (const Int& radix : axis.radices) {
      points = std::max(points, starts_real && &radix == axis.radices.data() ? radix / 2 : radix);
    }
    for (const Int radix : axis.rader_radices) points = std::max(points, radix);
  }
  const Int loaded =
      std::min(ceil_div(elements, choice.group_size), butterflies_in_flight(1, bytes));
  // The data, a quarter as much again for twiddles and temporaries, and the addresses.
  return round_up(std::max(points * 5 / 4, loaded) * bytes / 4 + 16, 8);
}

}  // namespace

Footprint footprint(const KernelShape& shape, const KernelChoice& choice,
                    const DeviceProfile& profile) {
  Footprint used{.line_elements = tile_elements_per_line(shape, choice),
                 .local_bytes = shape.callback_local_bytes};
  const Int elements = used.line_elements * choice.lines;
  if (needs_tile(choice)) {
    used.local_bytes += (elements + elements / padding_share) * complex_bytes(shape.precision);
  }
  if (used.local_bytes > profile.local_bytes || choice.group_size > profile.max_group_size) {
    return used;
  }
  used.registers = item_registers(shape, choice, elements);
  const Int items = round_up(choice.group_size, profile.warp_size);
  const Int resident =
      std::min({profile.unit_local_bytes / (used.local_bytes + group_overhead_bytes),
                profile.unit_registers / (used.registers * items), profile.unit_items / items,
                max_resident_groups});
  used.resident_groups = profile.schedule == Schedule::lanes ? 1 : std::max<Int>(resident, 1);
  return used;
}

Int spare_local_bytes(const Footprint& used, const DeviceProfile& profile) {
  const Int share = profile.unit_local_bytes / used.resident_groups - group_overhead_bytes;
  return std::max<Int>(std::min(share, profile.local_bytes) - used.local_bytes, 0);
}

Int split_threshold(Precision precision, const DeviceProfile& profile, Int reserved_bytes) {
  const Int line_bytes = complex_bytes(precision) * lane_count(precision, profile);
  const Int elements = std::max<Int>(profile.local_bytes - reserved_bytes, 0) / line_bytes;
  return std::min(elements * padding_share / (padding_share + 1), profile.max_kernel_length);
}

Int lane_count(Precision precision, const DeviceProfile& profile) {
  if (profile.schedule != Schedule::lanes) return 1;
  return std::clamp<Int>(profile.vector_bytes / scalar_bytes(precision), 4, 8);
}

Int butterflies_in_flight(Int radix, Int element_bytes) {
  constexpr Int bytes_in_flight = 256;
  return std::max<Int>(bytes_in_flight / (radix * element_bytes), 1);
}

}  // namespace fftsmith
