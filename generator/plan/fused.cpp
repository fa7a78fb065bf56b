#include <algorithm>
#include <bit>
#include <limits>

#include "generator/plan/choices.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// A problem for each axis.
std::vector<Problem> parts_of(const Problem& problem, Format format, Int lanes,
                              const std::function<Problem(Problem)>& as_dft) {
  std::vector<Problem> parts;
  Problem rest = problem;
  while (rest.axes.size() > 1) {
    Division two = divide_axes(rest, 1, parts.empty() ? Intermediate::on_chip : Intermediate::at_in,
                               format, lanes);
    parts.push_back(as_dft(std::move(two.first)));
    rest = std::move(two.rest);
  }
  parts.push_back(as_dft(std::move(rest)));
  return parts;
}

/// Sizes the parts for the kernel's members in a group, and finds each one's choice.
class Fuser {
 public:
  Fuser(const Planner& planner, const Problem& whole, FusedKernel kernel)
      : planner_(planner), kernel_(std::move(kernel)) {
    for (FftKernel& part : kernel_.parts) {
      Problem& problem = part.problem;
      for (Side* side : {&problem.in, &problem.out}) {
        if (side->buffer != Buffer::local) continue;
        side->group_elements *= kernel_.members_per_group;
        side->synchronizes = whole.in.synchronizes || whole.out.synchronizes;
        side->cluster_size = kernel_.cluster_size;
        const Int plane = ceil_div(side->group_elements, kernel_.cluster_size) *
                          side->element_bytes(whole.precision);
        problem.local_in_use = round_up(plane, 128) * (side->format == Format::planar ? 2 : 1) +
                               callback_local_bytes(whole);
      }
      problem = with_tidy_loops(std::move(problem));
      is_plain_ = is_plain_ && !problem.real && !problem.filter && !problem.in.encoding &&
                  !problem.out.encoding;
      shapes_.push_back(shape_of(problem));
    }
  }

  Attempt solve(const Scheduler& scheduler) {
    std::vector<Int> group_sizes;
    for (std::size_t part = 0; part < shapes_.size(); ++part) {
      if (!choose(part, scheduler)) return {};
      group_sizes.push_back(kernel_.parts[part].choice.group_size);
    }
    Attempt best;
    for (const Int size : group_sizes) {
      double cycles = planner_.profile().launch_cycles;
      for (std::size_t part = 0; part < shapes_.size(); ++part) {
        KernelChoice& choice = kernel_.parts[part].choice;
        choice.group_size = size;
        cycles += cycles_of(part, choice, workload_of(shapes_[part], choice.axes));
      }
      keep_better(best, Solution{{kernel_}, cycles, kernel_.parts.front().problem.scratch_in_use});
    }
    return best;
  }

 private:
  [[nodiscard]] Int group_lines(std::size_t part) const {
    return ceil_div(shapes_[part].lines / kernel_.members * kernel_.members_per_group,
                    kernel_.cluster_size);
  }

  [[nodiscard]] double cycles_of(std::size_t part, const KernelChoice& choice,
                                 const Workload& work) const {
    const Int groups = ceil_div(kernel_.members, kernel_.members_per_group) * kernel_.cluster_size;
    const Int rounds = ceil_div(group_lines(part), choice.lines);
    return as_real(rounds) * cluster_slowdown(part, choice, work, rounds) *
           planner_.model().work_cycles(shapes_[part], choice, work, groups);
  }

  /// Its groups wait for each other, and every access between the parts computes whose it is.
  [[nodiscard]] double cluster_slowdown(std::size_t part, const KernelChoice& choice,
                                        const Workload& work, Int rounds) const {
    // Measured on an H200. Loads overlap stores only in a second round, and a second group.
    constexpr double without_overlap = 1.3;
    constexpr double bound_by_instructions = 1.35;
    if (kernel_.cluster_size == 1) return 1;
    const DeviceProfile& profile = planner_.profile();
    const double eighths = as_real(kernel_.cluster_size) / 8;
    const bool is_alone =
        choice.scheduler->resident_groups(shapes_[part], choice, work, profile) == 1;
    return (1 + (profile.cluster_slowdown - 1) * eighths * eighths) *
           (rounds == 1 ? without_overlap : 1) * (is_alone ? without_overlap : 1) *
           (is_plain_ ? 1 : bound_by_instructions);
  }

  /// Only a lone member is taken in several rounds, so that no round of the last group is empty.
  [[nodiscard]] std::vector<Int> line_counts(std::size_t part, const Limits& limits) const {
    std::vector<Int> counts;
    for (Int rounds = 1;
         counts.empty() || (kernel_.members_per_group == 1 && counts.front() > limits.lanes);
         ++rounds) {
      Int lines = std::max(ceil_div(group_lines(part), rounds), limits.lanes);
      if (limits.lines_are_powers_of_two) lines = static_cast<Int>(std::bit_ceil(as_size(lines)));
      if (counts.empty() || 4 * lines <= 3 * counts.front()) counts.insert(counts.begin(), lines);
    }
    return counts;
  }

  bool choose(std::size_t part, const Scheduler& scheduler) {
    const KernelShape& shape = shapes_[part];
    if (!planner_.admits(shape)) return false;
    double least = never;
    for_each_choice(shape, planner_.profile(), scheduler,
                    line_counts(part, scheduler.limits(shape.precision, planner_.profile())),
                    [&](const KernelChoice& choice, const Workload& work) {
                      const double cycles = cycles_of(part, choice, work);
                      if (cycles < least) kernel_.parts[part].choice = choice;
                      least = std::min(least, cycles);
                    });
    return least < never;
  }

  const Planner& planner_;
  FusedKernel kernel_;
  std::vector<KernelShape> shapes_;
  /// Complex values of the precision's own type, transformed once.
  bool is_plain_ = true;
};

FusedKernel kernel_of(const Problem& whole, std::vector<Problem> parts) {
  to_running_order(parts, whole);
  FusedKernel kernel{.parts = {}, .members = whole.lines()};
  for (Problem& part : parts) kernel.parts.push_back({std::move(part), {}});
  return kernel;
}

Attempt cheapest(const Planner& planner, const Problem& whole, const FusedKernel& kernel) {
  Fuser fuser(planner, whole, kernel);
  Attempt best;
  for (const Scheduler* scheduler : schedulers_for(planner.profile()))
    keep_better(best, fuser.solve(*scheduler));
  return best;
}

}  // namespace

bool may_fuse(const Planner& planner, const Problem& problem) {
  const DeviceProfile& profile = planner.profile();
  return !planner.is_general() && problem.axes.size() <= most_axes_in_a_kernel &&
         !planner.passes_cap(problem) &&
         product(lengths_of(problem.axes)) <=
             std::min(profile.local_bytes * profile.max_cluster_size, profile.max_kernel_length) &&
         sides_nest(problem) && lines_are_independent(problem);
}

Attempt fuse(const Planner& planner, const Problem& whole, std::vector<Problem> parts,
             Int most_members) {
  FusedKernel kernel = kernel_of(whole, std::move(parts));
  Attempt best;
  for (Int& count = kernel.members_per_group;
       count == 1 || count <= std::min(kernel.members, most_members); count *= 2)
    keep_better(best, cheapest(planner, whole, kernel));
  return best;
}

Attempt fuse_in_cluster(const Planner& planner, const Problem& whole, std::vector<Problem> parts) {
  const DeviceProfile& profile = planner.profile();
  if (profile.schedule != Schedule::cooperative || whole.in.synchronizes || whole.out.synchronizes)
    return {};
  // A part that is mirrored on its own, as for a DCT-III, has its sides swapped.
  const Problem& first = parts.front();
  const Side& between = first.out.buffer == Buffer::local ? first.out : first.in;
  const Int bytes = between.group_elements * between.element_bytes(whole.precision);
  FusedKernel kernel = kernel_of(whole, std::move(parts));
  Attempt best;
  // With a smaller part than this, a group has too little work to repay its waits for the others.
  const Int least_part = profile.local_bytes / 16;
  for (Int& size = kernel.cluster_size = 2;
       size <= profile.max_cluster_size && bytes >= size * least_part; size *= 2) {
    if (bytes < size * profile.local_bytes) keep_better(best, cheapest(planner, whole, kernel));
  }
  return best;
}

Attempt fused(Planner& planner, const Problem& problem, Format format,
              const std::function<Problem(Problem)>& as_dft) {
  if (!may_fuse(planner, problem)) return {};
  const std::vector<Problem> parts =
      parts_of(problem, format, most_lanes(problem.precision, planner.profile()), as_dft);
  Attempt best = fuse(planner, problem, parts, ample_elements / product(lengths_of(problem.axes)));
  return best || parts.size() == 1 ? best : fuse_in_cluster(planner, problem, parts);
}

}  // namespace fftsmith
