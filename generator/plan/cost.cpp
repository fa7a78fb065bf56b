#include "generator/plan/cost.hpp"

#include <algorithm>
#include <cmath>

namespace fftsmith {
namespace {

constexpr double launch_cycles = 4000;
constexpr double twiddle_operations = 6;

/// One pass of butterflies over a line.
struct PassWork {
  Int radix;
  Int butterflies;
  /// Real operations in each butterfly.
  double operations;
};

/// Calls `visit` with each pass that the kernel's body makes.
template <class Visit>
void for_each_pass(const KernelShape& shape, const KernelChoice& choice, Int line_elements,
                   Visit visit) {
  const auto transform = [&](const std::vector<Int>& radices, Int elements, bool convolves,
                             bool leads) {
    for (std::size_t i = 0; i < radices.size(); ++i) {
      const Int radix = radices[i];
      double each = butterfly_operations(radix) + (i > 0 ? twiddle_operations : 0);
      if (leads && i == 0 && shape.twiddled) each += 2 * twiddle_operations;
      const double operations = each * as_real(radix);
      if (leads && i == 0 && shape.real) {
        visit(PassWork{radix / 2 + 1, elements / (radix / 2 + 1), operations / 2});
      } else if (convolves && i + 1 == radices.size()) {
        visit(PassWork{radix, elements / radix,
                       2 * operations + twiddle_operations * as_real(radix)});
      } else {
        visit(PassWork{radix, elements / radix, operations});
        if (convolves) visit(PassWork{radix, elements / radix, operations});
      }
    }
  };
  for (const Factoring& axis : choice.axes) {
    transform(axis.radices, line_elements, shape.convolves, &axis == &choice.axes.front());
    if (axis.prime == 0) continue;
    transform(axis.rader_radices, line_elements / axis.prime * (axis.prime - 1), true, false);
  }
}

double side_bytes(const KernelShape& shape, const Access& access, bool halved) {
  // A planar side has two arrays of scalars.
  const bool is_real = shape.real && !halved;
  const Int bytes = is_real ? scalar_bytes(shape.precision) : complex_bytes(shape.precision);
  return as_real(product(shape.lengths) * bytes * access.sixteenths) / (halved ? 32 : 16);
}

/// The bytes in a row that one group touches.
Int group_run_bytes(const Access& access, Int lines) {
  if (access.pattern == Access::Pattern::across) {
    return std::min(access.run, lines) * access.element_bytes;
  }
  return access.run * access.element_bytes * (access.lines_adjoin ? lines : 1);
}

/// The bytes in a row that neighbouring work-items touch at once.
Int item_run_bytes(const KernelShape& shape, const KernelChoice& choice, bool is_in) {
  const Access& access = is_in ? shape.in : shape.out;
  const bool first_pass = is_in || shape.convolves;
  const std::size_t axis = first_pass ? 0 : shape.lengths.size() - 1;
  const bool staged = is_in ? choice.stage_in : choice.stage_out;
  if (staged || access.pattern != Access::Pattern::along || access.axis != axis) {
    return group_run_bytes(access, choice.lines);
  }
  const std::vector<Int>& radices = choice.axes[axis].radices;
  return shape.lengths[axis] / (first_pass ? radices.front() : radices.back()) *
         access.element_bytes;
}

/// How much slower than a stream memory is when it is touched in short runs.
double run_penalty(Int run_bytes, bool aligned, double gap_bytes) {
  return 1 + (aligned ? 1 : 2) * gap_bytes / as_real(run_bytes);
}

/// A maximum that also feels the runners-up, since resources never overlap perfectly.
double soft_maximum(std::initializer_list<double> values) {
  double sum = 0;
  for (const double value : values) sum += value * value * value * value;
  return std::sqrt(std::sqrt(sum));
}

double cooperative_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                                const Footprint& used, const DeviceProfile& profile, Int groups) {
  const double slowdown = shape.precision == Precision::float64 ? profile.double_slowdown : 1;
  const Int elements = used.line_elements * choice.lines;
  double instructions = 0;
  double serial = 0;
  double passes = 0;
  const auto add_pass = [&](Int count, double each) {
    instructions += as_real(round_up(count, profile.warp_size)) * each;
    serial += as_real(ceil_div(count, choice.group_size)) * each * 2 + 60;
    ++passes;
  };
  for_each_pass(shape, choice, used.line_elements, [&](PassWork pass) {
    add_pass(pass.butterflies * choice.lines,
             pass.operations * slowdown + as_real(2 * pass.radix + 16));
  });
  if (choice.stage_in) add_pass(shape.real ? 2 * elements : elements, 12);
  if (choice.stage_out) add_pass(elements, shape.real ? 20 : 12);

  const Int allowed_registers =
      std::min(profile.item_registers,
               profile.unit_registers / round_up(choice.group_size, profile.warp_size));
  const double spill = std::max(as_real(used.registers) / as_real(allowed_registers), 1.0);
  const double compute = instructions / profile.operations_per_cycle * spill * spill * spill;
  const double exchange =
      (passes - 1) * 2 * as_real(elements * complex_bytes(shape.precision)) / 128;

  double bytes = 0;
  for (const bool is_in : {true, false}) {
    const Access& access = is_in ? shape.in : shape.out;
    bytes += side_bytes(shape, access, shape.real && !is_in) * as_real(choice.lines) *
             run_penalty(group_run_bytes(access, choice.lines), access.aligned, 10) *
             run_penalty(item_run_bytes(shape, choice, is_in), access.aligned, 6);
  }
  // With units idle, a busy one gets more than its share of the bandwidth.
  const double share = std::clamp(as_real(profile.compute_units) / as_real(groups), 1.0, 3.0);
  const double memory = bytes / (profile.bytes_per_cycle * share);

  const double alone = 1200 + memory / 2 + std::max(compute, serial) + exchange;
  const Int resident = std::min(used.resident_groups, ceil_div(groups, profile.compute_units));
  return soft_maximum({memory, compute + exchange / 2, alone / as_real(resident), 100});
}

double lanes_group_cycles(const KernelShape& shape, const KernelChoice& choice,
                          const Footprint& used, const DeviceProfile& profile) {
  const Int vectors = choice.lines / lane_count(shape.precision, profile);
  // Beyond the first-level cache, every pass waits for the next.
  const double touch = used.local_bytes > 256 * kibibyte  ? 9
                       : used.local_bytes > 32 * kibibyte ? 6
                                                          : 4;
  double operations = 0;
  for_each_pass(shape, choice, used.line_elements, [&](PassWork pass) {
    // Sixteen vector registers hold six points and their temporaries.
    const double spills =
        as_real(std::max<Int>(pass.radix - 6, 0)) * std::log2(as_real(pass.radix));
    operations +=
        as_real(pass.butterflies) * (pass.operations + touch * as_real(pass.radix) + spills + 8);
  });

  double bytes = 0;
  for (const bool is_in : {true, false}) {
    const Access& access = is_in ? shape.in : shape.out;
    const bool by_vectors = access.uniform && access.pattern != Access::Pattern::scattered;
    operations += as_real(used.line_elements) * (by_vectors ? 12 : 80);
    bytes += side_bytes(shape, access, shape.real && !is_in) * as_real(choice.lines) *
             run_penalty(group_run_bytes(access, choice.lines), access.aligned, 96);
  }
  return 200 + as_real(vectors) * operations / 2 + bytes / profile.bytes_per_cycle;
}

}  // namespace

double butterfly_operations(Int radix) {
  double operations = 0;
  for (Int p = 2; radix > 1; ++p) {
    for (; radix % p == 0; radix /= p) operations += p == 2 ? 2.25 : as_real(p) + 1.5;
  }
  return operations;
}

double copy_cycles(Int bytes, const DeviceProfile& profile) {
  return launch_cycles +
         2 * as_real(bytes) / profile.bytes_per_cycle / as_real(profile.compute_units);
}

double kernel_cycles(const KernelShape& shape, const KernelChoice& choice, const Footprint& used,
                     const DeviceProfile& profile) {
  const Int groups = ceil_div(shape.lines, choice.lines);
  const double each = profile.schedule == Schedule::lanes
                          ? lanes_group_cycles(shape, choice, used, profile)
                          : cooperative_group_cycles(shape, choice, used, profile, groups);
  return launch_cycles + as_real(ceil_div(groups, profile.compute_units)) * each;
}

}  // namespace fftsmith
