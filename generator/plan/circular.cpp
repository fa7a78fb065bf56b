#include "generator/plan/circular.hpp"

#include <algorithm>
#include <utility>

#include "generator/model/axis_links.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

Attempt convolve_axis(Planner& planner, Problem problem, Int padded) {
  // The continuation of a type III or IV is rotated, and so is complex.
  const Kind kind = problem.axes.front().kind;
  if (is_trigonometric(kind))
    problem.real = problem.in.format == Format::real && offset_of(inverse_of(kind)) != 1;
  problem = with_axes_linked(std::move(problem));
  if (padded > 0) {
    const Extent own{std::exchange(problem.axes.front().length, padded)};
    problem.axes.front().extent = {own, own};
  }
  return convolve(planner, with_axes_linked(std::move(problem)));
}

Attempt one_axis(Planner& planner, const Problem& problem, Int padded) {
  const bool upsets_callback = problem.in.callback != nullptr && loads_twice(problem);
  Attempt best = upsets_callback ? Attempt{} : convolve_axis(planner, problem, padded);
  if (best && lines_are_independent(problem)) return best;
  // A copy loads each element once, and in place keeps the lines from overwriting each other.
  auto [copy, rest] =
      divide_axes(problem, 0, Intermediate::in_scratch,
                  problem.in.format == Format::real ? Format::real : Format::interleaved);
  rest.real = std::exchange(copy.real, false);
  copy.filter.reset();
  keep_better(best, joined(planner.solve(copy), convolve_axis(planner, rest, padded)));
  return best;
}

/// The forward transform of all axes but the last, or the way back to the whole problem's `out`.
Attempt other_axes(Planner& planner, Problem forward, const Problem& whole, bool is_back) {
  const std::vector<Dim> dims = whole.dims();
  forward.in = is_back ? whole.out : whole.in;
  forward.mirrored = is_back;
  forward.dither = is_back ? 1 : 0;
  for (std::size_t i = 0; i < dims.size(); ++i) {
    const std::size_t count = forward.axes.size();
    Dim& dim = i < count ? forward.axes[i] : forward.loops[i - count];
    dim.in = is_back ? dims[i].out : dims[i].in;
    if (i < count) dim.extent.in = is_back ? dims[i].extent.out : dims[i].extent.in;
    if (i == count) dim.length = is_back ? whole.held_out(i) : whole.held_in(i);
    if (is_back) dim.kind = inverse_of(dim.kind);
  }
  if (forward.out.format != Format::real) return planner.solve(forward);
  return trigonometric(planner, is_back ? mirror(forward) : forward);
}

}  // namespace

Attempt circular(Planner& planner, const Problem& problem, Int padded) {
  const std::size_t last = problem.axes.size() - 1;
  if (last == 0) return one_axis(planner, problem, padded);

  Problem room = problem;
  room.filter.reset();
  room.axes.back().length = std::max(problem.held_in(last), problem.held_out(last));
  bool is_whole = true;
  for (Dim& axis : room.axes) is_whole = std::exchange(axis.extent, {}) == Extents{} && is_whole;
  const bool stays_real = problem.in.format == Format::real && !problem.real;
  const Intermediate cheapest =
      stays_real ? intermediate_for_reals(room, last) : intermediate_between_axes(room, last);
  auto [forward, middle] = divide_axes(
      room, last,
      is_whole && cheapest == Intermediate::at_out ? cheapest : Intermediate::in_scratch,
      stays_real ? Format::real : Format::interleaved);
  middle.out = middle.in;
  middle.filter = problem.filter;
  middle.axes.front().length = problem.axes.back().length;
  middle.axes.front().extent = problem.axes.back().extent;
  Attempt product = convolve_axis(planner, without_reordering(middle), padded);
  if (!product) return {};
  return joined(joined(other_axes(planner, forward, problem, false), std::move(product)),
                other_axes(planner, forward, problem, true));
}

}  // namespace fftsmith
