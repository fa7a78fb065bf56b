#include "generator/plan/choices.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "generator/kernel/factorings.hpp"
#include "generator/kernel/rader.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

std::vector<std::vector<Factoring>> factorings_of_axes(const KernelShape& shape,
                                                       const Limits& limits) {
  const std::size_t rank = shape.lengths.size();
  std::vector<std::vector<Factoring>> combinations{{}};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::vector<Radices> options =
        radix_lists(shape.lengths[axis], shape.real && axis == 0, limits);
    if (rank > 1) {
      std::ranges::stable_sort(options, {}, [](const Radices& one) { return one.size(); });
      options.resize(std::min<std::size_t>(options.size(), rank == 2 ? 4 : 2));
    }
    std::vector<std::vector<Factoring>> longer;
    for (const std::vector<Factoring>& start : combinations) {
      for (const Radices& option : options) longer.emplace_back(start).push_back({option});
    }
    combinations = std::move(longer);
  }
  for (const Factoring& factoring : rader_factorings(shape, limits))
    combinations.push_back({factoring});
  return combinations;
}

Int most_lines(const KernelShape& shape, const Limits& limits) {
  return std::max<Int>(ample_elements / product(shape.lengths),
                       shape.has_columns() ? 64 : limits.lanes);
}

/// Powers of two, which keep columns aligned, and for rows the counts between them.
std::vector<Int> usual_line_counts(const KernelShape& shape, const Limits& limits) {
  const Int most = most_lines(shape, limits);
  std::vector<Int> counts;
  for (Int count = limits.lanes;
       count <= most && (count == limits.lanes || count / 2 < shape.lines); count *= 2) {
    counts.push_back(count);
    if (shape.has_columns() || limits.lines_are_powers_of_two) continue;
    for (const Int quarters : {5, 6, 7}) {
      const Int between = count * quarters / 4;
      if (count * quarters % 4 == 0 && between <= std::min(most, shape.lines))
        counts.push_back(between);
    }
  }
  return counts;
}

bool are_valid_lines(const KernelShape& shape, Int lines, const Limits& limits) {
  return lines >= limits.lanes && lines <= 2 * most_lines(shape, limits) &&
         (lines == limits.lanes || lines / 2 < shape.lines) &&
         (!limits.lines_are_powers_of_two || std::has_single_bit(as_size(lines)));
}

}  // namespace

bool is_valid_choice(const KernelShape& shape, const KernelChoice& choice,
                     const DeviceProfile& profile) {
  if (std::ranges::count(schedulers_for(profile), choice.scheduler) == 0) return false;
  const Limits limits = choice.scheduler->limits(shape.precision, profile);
  const auto is_factoring = [&](Int length, const Factoring& axis) {
    if (length == 1) return axis == Factoring{.radices = {1}};
    if (axis.is_permuted()) return is_rader_factoring(shape, axis, limits);
    return axis == Factoring{axis.radices} && are_radices_of(length, axis.radices, limits);
  };
  return std::ranges::equal(shape.lengths, choice.axes, is_factoring) &&
         are_valid_lines(shape, choice.lines, limits) &&
         choice.scheduler->allows(shape, choice, profile);
}

void for_each_choice(const KernelShape& shape, const DeviceProfile& profile,
                     const Scheduler& scheduler, const std::vector<Int>& line_counts,
                     const VisitChoice& visit) {
  const Limits limits = scheduler.limits(shape.precision, profile);
  if (shape.lengths.size() > most_axes_in_a_kernel ||
      product(shape.lengths) >
          std::min(limits.longest_line * (shape.real ? 2 : 1), profile.max_kernel_length))
    return;
  for (const std::vector<Factoring>& axes : factorings_of_axes(shape, limits)) {
    KernelChoice choice{&scheduler, axes};
    const Workload work = workload_of(shape, axes);
    scheduler.for_each_launch(shape, choice, work, line_counts, profile,
                              [&] { visit(choice, work); });
  }
}

void for_each_choice(const KernelShape& shape, const DeviceProfile& profile,
                     const VisitChoice& visit) {
  for (const Scheduler* scheduler : schedulers_for(profile)) {
    for_each_choice(shape, profile, *scheduler,
                    usual_line_counts(shape, scheduler->limits(shape.precision, profile)), visit);
  }
}

std::optional<KernelChoice> cheapest_choice(const KernelShape& shape, const CostModel& model) {
  std::optional<KernelChoice> best;
  double least = std::numeric_limits<double>::infinity();
  for_each_choice(shape, model.profile(), [&](const KernelChoice& choice, const Workload& work) {
    if (const double cycles = model.cycles(shape, choice, work); cycles < least) {
      least = cycles;
      best = choice;
    }
  });
  return best;
}

}  // namespace fftsmith
