#include "generator/plan/choices.hpp"

#include <algorithm>
#include <limits>

#include "generator/plan/cost.hpp"
#include "generator/plan/factorings.hpp"

namespace fftsmith {
namespace {

using Visit = std::function<void(const KernelChoice&, const Footprint&)>;

/// A side whose runs are this long gains nothing from staging.
constexpr Int full_run_bytes = 128;

std::vector<std::vector<Factoring>> factorings_of_axes(const KernelShape& shape,
                                                       const DeviceProfile& profile) {
  const bool alone = shape.lengths.size() == 1;
  std::vector<std::vector<Factoring>> combinations{{}};
  for (std::size_t axis = 0; axis < shape.lengths.size(); ++axis) {
    const bool real = shape.real && axis == 0;
    std::vector<Factoring> options =
        factorings(shape.lengths[axis], real, alone && !shape.twiddled && !shape.convolves,
                   shape.precision, profile);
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
  if (choice.axes.front().prime > 0 || (shape.real && !is_in)) return {true};
  const Access& access = is_in ? shape.in : shape.out;
  const bool first_pass = is_in || shape.convolves;
  const std::size_t axis = first_pass ? 0 : shape.lengths.size() - 1;
  if (access.pattern != Access::Pattern::along || access.axis != axis) return {false};
  const std::vector<Int>& radices = choice.axes[axis].radices;
  const Int run = shape.lengths[axis] / (first_pass ? radices.front() : radices.back());
  if (run * access.element_bytes >= full_run_bytes) return {false};
  return {false, true};
}

/// Sizes that give the widest pass one butterfly an item, or two, or that follow the narrowest.
std::vector<Int> group_sizes(const KernelChoice& choice, Int elements, bool real,
                             const DeviceProfile& profile) {
  std::vector<Int> points;
  for (const Factoring& axis : choice.axes) {
    points.insert(points.end(), axis.radices.begin(), axis.radices.end());
    points.insert(points.end(), axis.rader_radices.begin(), axis.rader_radices.end());
  }
  if (real) points.front() = points.front() / 2 + 1;
  const auto [fewest, most] = std::ranges::minmax(points);

  std::vector<Int> sizes;
  for (const Int each : {fewest, most, 2 * most, most < 4 ? 8 : most}) {
    const Int items = std::max<Int>(elements / each, 1);
    const Int rounds = ceil_div(items, profile.max_group_size);
    const Int size =
        std::min(round_up(ceil_div(items, rounds), profile.warp_size), profile.max_group_size);
    if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  }
  return sizes;
}

/// Powers of two, which keep columns aligned, and for rows the counts between them.
std::vector<Int> line_counts(const KernelShape& shape, const DeviceProfile& profile) {
  const bool across =
      shape.in.pattern == Access::Pattern::across || shape.out.pattern == Access::Pattern::across;
  const Int elements = product(shape.lengths);
  const Int lanes = lane_count(shape.precision, profile);
  // More lines than this only make a group larger.
  const Int most = std::max<Int>(8192 / elements, across ? 64 : lanes);
  std::vector<Int> counts;
  for (Int count = lanes; count <= most && (count == lanes || count / 2 < shape.lines);
       count *= 2) {
    counts.push_back(count);
    if (across || lanes > 1) continue;
    for (const Int quarters : {5, 6, 7}) {
      const Int between = count * quarters / 4;
      if (count * quarters % 4 == 0 && between <= std::min(most, shape.lines))
        counts.push_back(between);
    }
  }
  return counts;
}

void visit_launches(const KernelShape& shape, KernelChoice& choice, const std::vector<Int>& counts,
                    const DeviceProfile& profile, const Visit& visit) {
  for (const Int lines : counts) {
    choice.lines = lines;
    choice.group_size = 1;
    const Footprint single = footprint(shape, choice, profile);
    if (single.resident_groups == 0) return;
    if (profile.schedule == Schedule::lanes) {
      visit(choice, single);
      continue;
    }
    for (const Int size : group_sizes(choice, single.line_elements * lines, shape.real, profile)) {
      choice.group_size = size;
      visit(choice, footprint(shape, choice, profile));
    }
  }
}

}  // namespace

void for_each_choice(const KernelShape& shape, const DeviceProfile& profile, const Visit& visit) {
  if (shape.lengths.size() > most_axes_in_a_kernel) return;
  const Int elements = product(shape.lengths);
  const Int threshold = split_threshold(shape.precision, profile, shape.callback_local_bytes);
  if (elements > std::min(threshold * (shape.real ? 2 : 1), profile.max_kernel_length)) return;

  const std::vector<Int> counts = line_counts(shape, profile);
  const std::vector<bool> always{true};
  const bool lanes = profile.schedule == Schedule::lanes;
  for (const std::vector<Factoring>& axes : factorings_of_axes(shape, profile)) {
    KernelChoice choice{.axes = axes};
    for (const bool stage_in : lanes ? always : stagings(shape, choice, true)) {
      for (const bool stage_out : lanes ? always : stagings(shape, choice, false)) {
        choice.stage_in = stage_in;
        choice.stage_out = stage_out;
        visit_launches(shape, choice, counts, profile, visit);
      }
    }
  }
}

std::optional<KernelChoice> cheapest_choice(const KernelShape& shape,
                                            const DeviceProfile& profile) {
  std::optional<KernelChoice> best;
  double least = std::numeric_limits<double>::infinity();
  for_each_choice(shape, profile, [&](const KernelChoice& choice, const Footprint& used) {
    const double cycles = kernel_cycles(shape, choice, used, profile);
    if (cycles < least) {
      least = cycles;
      best = choice;
    }
  });
  return best;
}

}  // namespace fftsmith
