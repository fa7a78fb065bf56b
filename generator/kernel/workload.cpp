#include "generator/kernel/workload.hpp"

#include <algorithm>
#include <cmath>

namespace fftsmith {
namespace {

constexpr double twiddle_operations = 6;

void add_passes(Workload& work, const std::vector<Int>& radices, Int elements, bool convolves) {
  for (std::size_t rank = 0; rank < radices.size(); ++rank) {
    const Int radix = radices[rank];
    const double twiddles = twiddle_operations * as_real(radix);
    PassWork pass{radix, elements / radix,
                  butterfly_operations(radix) * as_real(radix) + (rank > 0 ? twiddles : 0)};
    if (rank > 0) pass.table_loads = 2 * std::sqrt(as_real(radix));
    if (convolves && rank + 1 == radices.size()) {
      pass.operations += pass.operations + twiddles;
      pass.table_loads += as_real(radix);
    }
    work.passes.push_back(pass);
  }
  if (convolves) {
    // The way back repeats every pass but the one with the product.
    const std::vector<PassWork> there(work.passes.end() - std::ssize(radices),
                                      work.passes.end() - 1);
    work.passes.insert(work.passes.end(), there.rbegin(), there.rend());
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

Traffic traffic_of(const KernelShape& shape, Int lines, bool is_in) {
  const Access& access = shape.side(is_in);
  const Int line_bytes =
      product(shape.lengths) * complex_bytes(shape.precision) / (shape.real ? 2 : 1);
  const Int run = access.pattern == Access::Pattern::across
                      ? std::min(access.run, lines)
                      : access.run * (access.lines_adjoin ? lines : 1);
  return {as_real(line_bytes * lines) * access.traffic, as_real(run * access.element_bytes)};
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
  if (shape.twiddled) {
    lead.operations += 2 * twiddle_operations * as_real(first);
    lead.table_loads += 4 * std::sqrt(as_real(first));
  }
  if (kept < first) lead = {kept, work.elements / kept, lead.operations / 2};
  if (shape.convolves) work.passes.back() = lead;
  work.most_points = std::ranges::max(work.passes, {}, &PassWork::points).points;
  return work;
}

}  // namespace fftsmith
