#include "generator/plan/choices.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "generator/plan/cost.hpp"
#include "generator/plan/factorings.hpp"

namespace fftsmith {
namespace {

using Visit = std::function<void(const KernelChoice&, const Workload&)>;

/// A side whose runs are this long gains nothing from staging.
constexpr Int full_run_bytes = 128;

/// Larger butterflies take long to compile, and no device holds them in registers.
constexpr Int largest_valid_radix = 64;

bool may_use_rader(const KernelShape& shape) {
  return shape.lengths.size() == 1 && !shape.twiddled && !shape.convolves;
}

std::vector<std::vector<Factoring>> factorings_of_axes(const KernelShape& shape,
                                                       const DeviceProfile& profile) {
  const bool alone = shape.lengths.size() == 1;
  std::vector<std::vector<Factoring>> combinations{{}};
  for (std::size_t axis = 0; axis < shape.lengths.size(); ++axis) {
    const bool real = shape.real && axis == 0;
    std::vector<Factoring> options =
        factorings(shape.lengths[axis], real, may_use_rader(shape), shape.precision, profile);
    if (!alone) {
      std::ranges::stable_sort(options, {},
                               [](const Factoring& one) { return one.radices.size(); });
      options.resize(std::min<std::size_t>(options.size(), shape.lengths.size() == 2 ? 4 : 2));
    }
    std::vector<std::vector<Factoring>> longer;
    for (const std::vector<Factoring>& start : combinations) {
      for (const Factoring& option : options) {
        longer.push_back(start);
        longer.back().push_back(option);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

/// Whether to stage a side: always, never, or either way.
std::vector<bool> stagings(const KernelShape& shape, const KernelChoice& choice, bool is_in) {
  // Only staging can permute for Rader's algorithm, or mirror a half spectrum along several axes.
  const bool is_halved = shape.has_half_spectrum() && !is_in;
  if (choice.axes.front().prime > 0 || (is_halved && choice.axes.size() > 1)) return {true};
  const std::optional<Int> run = direct_run(shape, choice.axes, is_in);
  if (!run) return {false};
  // The two halves of a spectrum are stored in short runs that each end inside a sector.
  if (is_halved && !shape.mirrored) return {true};
  const Int run_bytes = *run * (is_in ? shape.in : shape.out).element_bytes;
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

/// More lines than this only make a group larger.
Int most_lines(const KernelShape& shape, Int lanes) {
  return std::max<Int>(8192 / product(shape.lengths), shape.has_columns() ? 64 : lanes);
}

/// Powers of two, which keep columns aligned, and for rows the counts between them.
std::vector<Int> line_counts(const KernelShape& shape, const DeviceProfile& profile) {
  const Int lanes = lane_count(shape.precision, profile);
  const Int most = most_lines(shape, lanes);
  std::vector<Int> counts;
  for (Int count = lanes; count <= most && (count == lanes || count / 2 < shape.lines);
       count *= 2) {
    counts.push_back(count);
    if (shape.has_columns() || lanes > 1) continue;
    for (const Int quarters : {5, 6, 7}) {
      const Int between = count * quarters / 4;
      if (count * quarters % 4 == 0 && between <= std::min(most, shape.lines))
        counts.push_back(between);
    }
  }
  return counts;
}

void visit_launches(const KernelShape& shape, KernelChoice& choice, const Workload& work,
                    const std::vector<Int>& counts, const DeviceProfile& profile,
                    const Visit& visit) {
  for (const Int lines : counts) {
    choice.lines = lines;
    choice.group_size = 1;
    const Footprint single = footprint(shape, choice, work, profile);
    if (single.resident_groups == 0) return;
    if (profile.schedule == Schedule::lanes || shape.has_lone_item) {
      visit(choice, work);
      continue;
    }
    for (const Int size : group_sizes(work, lines, single.resident_groups == 1, profile)) {
      choice.group_size = size;
      visit(choice, work);
    }
  }
}

bool are_radices_of(Int length, const std::vector<Int>& radices, Int largest_prime) {
  for (const Int radix : radices) {
    if (radix < 2 || radix > largest_valid_radix || length % radix != 0 ||
        largest_prime_factor(radix) > largest_prime) {
      return false;
    }
    length /= radix;
  }
  return length == 1;
}

bool is_valid_factoring(const KernelShape& shape, Int length, const Factoring& axis,
                        const DeviceProfile& profile) {
  if (length == 1) return axis == Factoring{.radices = {1}};
  const Int largest_prime = largest_butterfly_prime(shape.precision, profile);
  if (axis.prime == 0)
    return axis.rader_radices.empty() && are_radices_of(length, axis.radices, largest_prime);
  return may_use_rader(shape) && axis.prime > largest_smooth_prime &&
         axis.prime == largest_prime_factor(length) && length / axis.prime % axis.prime != 0 &&
         are_radices_of(length / axis.prime, axis.radices, largest_prime) &&
         are_radices_of(axis.prime - 1, axis.rader_radices, largest_prime);
}

bool is_valid_launch(const KernelShape& shape, const KernelChoice& choice,
                     const DeviceProfile& profile) {
  const Int lanes = lane_count(shape.precision, profile);
  if (choice.lines < lanes || choice.lines > 2 * most_lines(shape, lanes) ||
      (choice.lines > lanes && choice.lines / 2 >= shape.lines)) {
    return false;
  }
  if (profile.schedule == Schedule::lanes) {
    return std::has_single_bit(as_size(choice.lines)) && choice.group_size == 1 &&
           choice.stage_in && choice.stage_out;
  }
  const auto allows = [&](bool is_in, bool staged) {
    return staged || !stagings(shape, choice, is_in).front();
  };
  const bool has_whole_warps =
      choice.group_size > 0 &&
      (choice.group_size % profile.warp_size == 0 || choice.group_size == profile.max_group_size);
  return allows(true, choice.stage_in) && allows(false, choice.stage_out) &&
         (shape.has_lone_item ? choice.group_size == 1 : has_whole_warps);
}

}  // namespace

bool is_valid_choice(const KernelShape& shape, const KernelChoice& choice,
                     const DeviceProfile& profile) {
  const auto is_valid = [&](Int length, const Factoring& axis) {
    return is_valid_factoring(shape, length, axis, profile);
  };
  return std::equal(shape.lengths.begin(), shape.lengths.end(), choice.axes.begin(),
                    choice.axes.end(), is_valid) &&
         is_valid_launch(shape, choice, profile) &&
         footprint(shape, choice, profile).resident_groups > 0;
}

void for_each_choice(const KernelShape& shape, const DeviceProfile& profile, const Visit& visit) {
  if (shape.lengths.size() > most_axes_in_a_kernel) return;
  const Int elements = product(shape.lengths);
  const Int threshold = split_threshold(shape.precision, profile, shape.callback_local_bytes);
  if (elements > std::min(threshold * (shape.real ? 2 : 1), profile.max_kernel_length)) return;

  const std::vector<Int> counts = line_counts(shape, profile);
  const auto offered = [&](const KernelChoice& choice, bool is_in) -> std::vector<bool> {
    if (profile.schedule == Schedule::lanes) return {true};
    std::vector<bool> ways = stagings(shape, choice, is_in);
    if (profile.local_is_global) ways.resize(1);
    return ways;
  };
  for (const std::vector<Factoring>& axes : factorings_of_axes(shape, profile)) {
    KernelChoice choice{.axes = axes};
    const Workload work = workload_of(shape, axes);
    for (const bool stage_in : offered(choice, true)) {
      for (const bool stage_out : offered(choice, false)) {
        choice.stage_in = stage_in;
        choice.stage_out = stage_out;
        visit_launches(shape, choice, work, counts, profile, visit);
      }
    }
  }
}

std::optional<KernelChoice> cheapest_choice(const KernelShape& shape,
                                            const DeviceProfile& profile) {
  std::optional<KernelChoice> best;
  double least = std::numeric_limits<double>::infinity();
  for_each_choice(shape, profile, [&](const KernelChoice& choice, const Workload& work) {
    const double cycles = kernel_cycles(shape, choice, work, profile);
    if (cycles < least) {
      least = cycles;
      best = choice;
    }
  });
  return best;
}

}  // namespace fftsmith
