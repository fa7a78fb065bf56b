#include "generator/plan/workload.hpp"

#include <algorithm>

namespace fftsmith {
namespace {

constexpr double twiddle_operations = 6;

void add_passes(Workload& work, const std::vector<Int>& radices, Int elements, bool convolves) {
  for (std::size_t rank = 0; rank < radices.size(); ++rank) {
    const Int radix = radices[rank];
    const double twiddles = twiddle_operations * as_real(radix);
    PassWork pass{radix, elements / radix,
                  butterfly_operations(radix) * as_real(radix) + (rank > 0 ? twiddles : 0)};
    const bool turns = convolves && rank + 1 == radices.size();
    if (turns) pass.operations += pass.operations + twiddles;
    work.passes.insert(work.passes.end(), convolves && !turns ? 2 : 1, pass);
  }
  work.convolves = work.convolves || convolves;
}

}  // namespace

double butterfly_operations(Int radix) {
  double operations = 0;
  for (Int p = 2; radix > 1; ++p) {
    for (; radix % p == 0; radix /= p) operations += p == 2 ? 2.25 : as_real(p) + 1.5;
  }
  return operations;
}

std::optional<Int> direct_run(const KernelShape& shape, const std::vector<Factoring>& axes,
                              bool is_in) {
  const Access& access = is_in ? shape.in : shape.out;
  const bool first_pass = is_in || shape.convolves;
  const std::size_t axis = first_pass ? 0 : axes.size() - 1;
  if (access.pattern != Access::Pattern::along || access.axis != axis) return {};
  const std::vector<Int>& radices = axes[axis].radices;
  if (shape.has_half_spectrum() && !is_in && radices.size() > 1) return radices.front() / 2 + 1;
  return shape.lengths[axis] / (first_pass ? radices.front() : radices.back());
}

Workload workload_of(const KernelShape& shape, const std::vector<Factoring>& axes) {
  const Int first = axes.front().first_radix();
  const Int kept = shape.real ? first / 2 + 1 : first;
  Workload work{.elements = product(shape.lengths) / first * kept};
  for (const Factoring& axis : axes) {
    add_passes(work, axis.radices, work.elements, shape.convolves);
    if (axis.prime > 0)
      add_passes(work, axis.rader_radices, work.elements / axis.prime * (axis.prime - 1), true);
  }

  PassWork& lead = work.passes.front();
  if (shape.twiddled) lead.operations += 2 * twiddle_operations * as_real(first);
  if (kept < first) lead = {kept, work.elements / kept, lead.operations / 2};
  if (shape.real && shape.convolves) work.passes.back() = lead;
  work.most_points = std::ranges::max(work.passes, {}, &PassWork::points).points;
  return work;
}

}  // namespace fftsmith
