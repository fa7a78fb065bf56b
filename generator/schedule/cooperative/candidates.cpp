#include <algorithm>

#include "generator/schedule/cooperative/cooperative.hpp"
#include "generator/schedule/cooperative/footprint.hpp"

namespace fftsmith {
namespace {

/// A side whose runs are this long gains nothing from staging.
constexpr Int full_run_bytes = 128;

/// Whether to stage a side: always, never, or either way.
std::vector<bool> stagings(const KernelShape& shape, const KernelChoice& choice, bool is_in) {
  // Only staging can add two frequencies, permute, or reflect a half spectrum along several axes.
  if (shape.side(is_in).has_alias) return {true};
  const bool is_halved = shape.has_half_spectrum() && !is_in;
  if (choice.axes.front().is_permuted() || (is_halved && choice.axes.size() > 1)) return {true};
  const std::optional<Int> run = direct_run(shape, choice.axes, is_in);
  if (!run) return {false};
  // The two halves of a spectrum are stored in short runs that each end inside a sector.
  if (is_halved && shape.stores(is_in) && !shape.out.is_on_chip()) return {true};
  const Int run_bytes = *run * shape.side(is_in).element_bytes;
  if (run_bytes >= full_run_bytes && !is_halved) return {false};
  return {false, true};
}

/// Sizes that give an item one butterfly of the widest pass, or of a narrower one. An item takes
/// more only of small butterflies, or where the tile is too large to share a unit.
std::vector<Int> group_sizes(const Workload& work, Int lines, bool fills_unit,
                             const DeviceProfile& profile) {
  const Int most = work.most_points;
  Int narrower = most;
  for (const PassWork& pass : work.passes) {
    if (2 * pass.points > most) narrower = std::min(narrower, pass.points);
  }
  const Int wider = most < 8 ? round_up(8, most) : fills_unit ? 2 * most : most;

  std::vector<Int> sizes;
  for (const Int each : {most, narrower, wider}) {
    const Int items = std::max<Int>(work.elements * lines / each, 1);
    const Int rounds = ceil_div(items, profile.max_group_size);
    const Int size =
        std::min(round_up(ceil_div(items, rounds), profile.warp_size), profile.max_group_size);
    if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

Limits Cooperative::limits(Precision precision, const DeviceProfile& profile) const {
  const Int points_in_registers = profile.item_registers * 2 / complex_bytes(precision);
  return {.largest_radix = std::clamp<Int>(points_in_registers, 8, 32),
          .largest_prime = std::max(points_in_registers, largest_smooth_prime),
          .longest_line = profile.local_bytes / complex_bytes(precision),
          .short_run_bytes = 2 * sector_bytes};
}

// A GPU deals out short groups as its units come free, and needs several of them on each.
Movement Cooperative::movement() const {
  return {.group_size = 256,
          .groups_per_unit = 0,
          .minds_alignment = true,
          .vector_bytes = 16,
          .vector_elements = 8,
          .short_row = 1024,
          .row_batch = {2, 8},
          .tile_batch = 16,
          .tile_bytes = 17 * kibibyte,
          .tile_vector = 4,
          .tile_aspect = 4};
}

void Cooperative::for_each_launch(const KernelShape& shape, KernelChoice& choice,
                                  const Workload& work, const std::vector<Int>& line_counts,
                                  const DeviceProfile& profile,
                                  const std::function<void()>& visit) const {
  const auto offered = [&](bool is_in) {
    std::vector<bool> ways = stagings(shape, choice, is_in);
    if (profile.local_is_global) ways.resize(1);
    return ways;
  };
  for (const bool stage_in : offered(true)) {
    for (const bool stage_out : offered(false)) {
      for (const Int lines : line_counts) {
        choice.stage_in = stage_in;
        choice.stage_out = stage_out;
        choice.lines = lines;
        choice.group_size = 1;
        const Int resident = footprint(shape, choice, work, profile).resident_groups;
        if (resident == 0) break;
        for (const Int size : shape.has_lone_item
                                  ? std::vector<Int>{1}
                                  : group_sizes(work, lines, resident == 1, profile)) {
          choice.group_size = size;
          visit();
        }
      }
    }
  }
}

Needs Cooperative::needs(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                         const DeviceProfile& profile) const {
  constexpr Int ticket_registers = 3;
  const Footprint used = footprint(shape, choice, work, profile);
  return {used.local_bytes, used.registers + ticket_registers};
}

Int Cooperative::resident_groups(const KernelShape& shape, const KernelChoice& choice,
                                 const Workload& work, const DeviceProfile& profile) const {
  return footprint(shape, choice, work, profile).most_resident_groups;
}

bool Cooperative::allows(const KernelShape& shape, const KernelChoice& choice,
                         const DeviceProfile& profile) const {
  const auto may_be = [&](bool is_in) {
    return choice.stages(is_in) || !stagings(shape, choice, is_in).front();
  };
  const bool has_whole_warps =
      choice.group_size > 0 &&
      (choice.group_size % profile.warp_size == 0 || choice.group_size == profile.max_group_size);
  return may_be(true) && may_be(false) &&
         (shape.has_lone_item ? choice.group_size == 1 : has_whole_warps) &&
         footprint(shape, choice, workload_of(shape, choice.axes), profile).resident_groups > 0;
}

}  // namespace fftsmith
