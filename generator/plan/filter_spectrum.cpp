#include "generator/plan/filter_spectrum.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "generator/model/axis_links.hpp"
#include "generator/plan/division.hpp"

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

void scale_results(Problem& problem, Exact factor) {
  if (factor != 1) problem.out.links.push_back({link::Scale{{factor}, {factor}, true}});
}

/// For the last of a filter's steps.
void store_in_rows(Problem& problem, const Solution& solution) {
  if (const Int rows = rows_of(solution); rows > 1)
    link_out(problem, link::Deinterleave{rows, problem.axes.front().length / rows});
}

Attempt with_steps(const Planner& planner, Solution solution, Attempt filter,
                   const SpectrumLayout& spectrum) {
  solution.spectrum_bytes = product(spectrum.lengths) * complex_bytes(spectrum.precision);
  if (!filter || solution.spectrum_bytes > planner.profile().max_buffer_bytes) return {};
  solution.filter_steps = std::move(filter->steps);
  solution.filter_scratch_bytes = filter->scratch_bytes;
  return solution;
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
  scale_results(problem, 1 / static_cast<Exact>(axis.lags.period));
  return problem;
}

/// Replaces `strides` by those of a spectrum for each of the signal's lines.
std::shared_ptr<const Places> places_of(const Geometry& geometry, const SpectrumLayout& spectrum,
                                        std::vector<Int>& strides) {
  const std::size_t rank = geometry.input.shape.size() - 1;
  Places places{.rank = rank};
  std::vector<Int> periods = geometry.lengths;
  std::vector<Int> held = periods;
  for (const FilterAxis& axis : spectrum.axes) {
    periods[axis.dim] = axis.lags.period;
    held[axis.dim] = spectrum.lengths[axis.dim];
    places.axes.push_back(axis.dim);
    places.scale = places.scale / axis.lags.period;
  }
  strides = strides_like(held, geometry.input.strides);
  places.digits = digits_of(held, strides, spectrum.strides);
  places.lengths.assign(periods.begin() + 1, periods.begin() + 1 + static_cast<Int>(rank));
  if (spectrum.real) places.halved = geometry.halved > 0 ? geometry.halved : geometry.axes.back();
  return std::make_shared<const Places>(std::move(places));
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

Problem convolution_of(Problem sides, const Geometry& geometry, const SpectrumLayout& spectrum) {
  sides.real = spectrum.real;
  FilterSpectrum& filter = sides.filter ? *sides.filter : sides.filter.emplace();
  std::vector<Int> strides = spectrum.strides;
  if (filter.callback != nullptr) filter.places = places_of(geometry, spectrum, strides);
  filter.stride = strides[spectrum.axes.back().dim];
  const auto dim_at = [&](std::size_t dim, Kind kind) {
    return Dim{.length = geometry.lengths[dim],
               .in = {geometry.input.strides[dim]},
               .out = {geometry.output.strides[dim]},
               .spectrum = strides[dim],
               .kind = kind,
               .per_member = dim == 0 && geometry.batch() > 1 ? 1 : 0};
  };
  for (const FilterAxis& axis : spectrum.axes) sides.axes.push_back(dim_at(axis.dim, axis.kind));
  for (std::size_t dim = 0; dim < geometry.lengths.size(); ++dim) {
    if (std::ranges::count(spectrum.axes, dim, &FilterAxis::dim) == 0)
      sides.loops.push_back(dim_at(dim, Kind::complex));
  }
  return sides;
}

Attempt with_filter_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum) {
  std::vector<Int> held = spectrum.filter.lengths;
  Attempt steps = Solution{};
  for (const FilterAxis& axis : spectrum.axes) {
    Problem problem = axis_problem(spectrum, axis, held);
    if (&axis == &spectrum.axes.back()) store_in_rows(problem, solution);
    if (steps) steps = joined(std::move(steps), planner.solve_freely(problem));
    held[axis.dim] = spectrum.lengths[axis.dim];
  }
  return with_steps(planner, std::move(solution), std::move(steps), spectrum);
}

Attempt with_ordering_steps(Planner& planner, Solution solution, const SpectrumLayout& spectrum) {
  const auto& [convolved, lags, kind] = spectrum.axes.back();
  Problem problem{.in = spectrum.side,
                  .out = {.buffer = Buffer::spectrum},
                  .precision = spectrum.precision,
                  .dither = 2};
  for (std::size_t dim = 0; dim < spectrum.lengths.size(); ++dim) {
    (dim == convolved ? problem.axes : problem.loops)
        .push_back({dim == convolved ? lags.taps : spectrum.lengths[dim],
                    {spectrum.filter.strides[dim]},
                    {spectrum.strides[dim]}});
  }
  if (is_trigonometric(kind)) {
    link::Extend even = continuation_of(inverse_of(kind), spectrum.filter.lengths[convolved]);
    even.negates = false;
    link_in(problem, even);
  } else if (spectrum.real && spectrum.axes.size() == 1) {
    link_in(problem, link::Fold{lags.taps, 2});
  }
  // The inverse transform's factor.
  Exact share = 1;
  for (const FilterAxis& axis : spectrum.axes) share = share / axis.lags.taps;
  if (lags.period == lags.taps) {
    scale_results(problem, share);
    store_in_rows(problem, solution);
    return with_steps(planner, std::move(solution), planner.solve_freely(as_copy(problem)),
                      spectrum);
  }

  // A longer period takes the filter's taps, which are its inverse transform along this axis.
  const link::Scale conjugate{{.conjugate = true}, {.conjugate = true}};
  problem.in.links.push_back({conjugate});
  auto [to_taps, padded] = divide_axes(problem, 1, Intermediate::in_scratch);
  padded.axes = {padded.loops.front()};
  padded.loops.erase(padded.loops.begin());
  padded.axes.front().length = lags.period;
  padded.in.links.push_back({conjugate});
  link_in(padded, lags);
  scale_results(padded, share / lags.period);
  store_in_rows(padded, solution);
  return with_steps(planner, std::move(solution),
                    joined(planner.solve_freely(to_taps), planner.solve_freely(padded)), spectrum);
}

}  // namespace fftsmith
