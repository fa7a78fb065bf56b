#include "generator/plan/filter_spectrum.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace fftsmith {
namespace {

/// The rows that the convolved axis is split into.
Int rows_of(const Solution& solution) {
  for (const Step& step : solution.steps) {
    const auto* kernel = std::get_if<FftKernel>(&step);
    if (kernel != nullptr && kernel->problem.has_users_filter()) return kernel->problem.resolved;
    if (const auto* whole = std::get_if<FusedKernel>(&step)) {
      for (const FftKernel& part : whole->parts) {
        if (part.problem.has_users_filter()) return part.problem.resolved;
      }
    }
    const auto* general = std::get_if<GeneralKernel>(&step);
    if (general != nullptr && general->problem.has_users_filter()) return general->problem.resolved;
  }
  return 1;
}

/// Transforms one axis: the first from the filter, the others within the spectrum. `held` is the
/// lengths of what has been written so far.
Problem axis_problem(const SpectrumLayout& spectrum, const FilterAxis& axis,
                     const std::vector<Int>& held) {
  const bool is_first = &axis == &spectrum.axes.front();
  const Side memory{.buffer = Buffer::spectrum};
  Problem problem{.in = is_first ? spectrum.side : memory,
                  .out = memory,
                  .precision = spectrum.precision,
                  .real = is_first && spectrum.real && spectrum.axes.size() > 1,
                  .dither = 2};
  const std::vector<Int>& from = is_first ? spectrum.filter.strides : spectrum.strides;
  for (std::size_t dim = 0; dim < held.size(); ++dim) {
    (dim == axis.dim ? problem.axes : problem.loops)
        .push_back(
            {dim == axis.dim ? axis.lags.period : held[dim], {from[dim]}, {spectrum.strides[dim]}});
  }
  link_in(problem, axis.lags);
  // The inverse transform's factor.
  if (axis.lags.period > 1) {
    const link::Scale::Effect share{1 / static_cast<Exact>(axis.lags.period)};
    problem.out.links.push_back({link::Scale{share, share, true}});
  }
  return problem;
}

}  // namespace

void SpectrumLayout::pack_like(const Array& signal) {
  lengths = filter.lengths;
  for (const FilterAxis& axis : axes) lengths[axis.dim] = axis.lags.period;
  if (real && axes.size() > 1) lengths[axes.front().dim] = lengths[axes.front().dim] / 2 + 1;

  std::vector<std::size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t dim) { return std::abs(signal.strides[dim]); });
  strides.assign(lengths.size(), 0);
  Int stride = 1;
  for (const std::size_t dim : order) {
    if (lengths[dim] > 1) strides[dim] = stride;
    stride *= lengths[dim];
  }
}

Attempt with_filter_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum) {
  const Int rows = rows_of(solution);
  std::vector<Int> held = spectrum.filter.lengths;
  for (const FilterAxis& axis : spectrum.axes) {
    Problem problem = axis_problem(spectrum, axis, held);
    if (&axis == &spectrum.axes.back() && rows > 1)
      link_out(problem, link::Deinterleave{rows, axis.lags.period / rows});
    Attempt part = planner.solve_freely(problem);
    if (!part) return {};
    std::ranges::move(part->steps, std::back_inserter(solution.filter_steps));
    solution.filter_scratch_bytes = std::max(solution.filter_scratch_bytes, part->scratch_bytes);
    held[axis.dim] = spectrum.lengths[axis.dim];
  }
  solution.spectrum_bytes = product(spectrum.lengths) * complex_bytes(spectrum.precision);
  if (solution.spectrum_bytes > planner.profile().max_buffer_bytes) return {};
  return solution;
}

}  // namespace fftsmith
