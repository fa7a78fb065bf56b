#include <algorithm>

#include "generator/schedule/lanes/lanes.hpp"

namespace fftsmith {

Limits Lanes::limits(Precision precision, const DeviceProfile& profile) const {
  const Int lanes =
      std::clamp<Int>(floor_power_of_two(profile.vector_bytes / scalar_bytes(precision)), 4,
                      widest_vector_bytes / scalar_bytes(precision));
  const Int elements = profile.local_bytes / (complex_bytes(precision) * lanes);
  return {.lanes = lanes,
          .lines_are_powers_of_two = true,
          .largest_radix = 16,
          .largest_prime = 31,
          .longest_line = elements * padding_share / (padding_share + 1)};
}

// A CPU wants a few long groups for each core, and long runs for its prefetcher.
Movement Lanes::movement() const {
  return {.group_size = 1,
          .groups_per_unit = 8,
          .minds_alignment = false,
          .vector_bytes = 256,
          .vector_elements = 16,
          .short_row = 8,
          .row_batch = {4, 4},
          .tile_batch = 1,
          .tile_bytes = 130 * kibibyte,
          .tile_vector = 16,
          .tile_aspect = 1};
}

void Lanes::for_each_launch(const KernelShape& shape, KernelChoice& choice, const Workload& work,
                            const std::vector<Int>& line_counts, const DeviceProfile& profile,
                            const std::function<void()>& visit) const {
  choice.stage_in = choice.stage_out = true;
  for (const Int lines : line_counts) {
    choice.lines = lines;
    if (shape.reserved_bytes + tile_bytes(shape, work, lines) > profile.local_bytes) return;
    visit();
  }
}

bool Lanes::allows(const KernelShape& shape, const KernelChoice& choice,
                   const DeviceProfile& profile) const {
  const Int bytes = tile_bytes(shape, workload_of(shape, choice.axes), choice.lines);
  return choice.group_size == 1 && choice.stage_in && choice.stage_out &&
         shape.reserved_bytes + bytes <= profile.local_bytes;
}

}  // namespace fftsmith
