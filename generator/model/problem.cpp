#include "generator/model/problem.hpp"
#include "generator/model/scalar.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <tuple>
#include <utility>

namespace fftsmith {
namespace {

void append_link(Side& side, Pitch& axis, const Link& link) {
  if (!side.position_stride) {
    side.position_stride = axis.stride;
    axis = {.position = 1};
  }
  side.links.push_back(link);
}

bool continues(const Dim& inner, const Dim& outer) {
  return outer.in == inner.in * inner.length && outer.out == inner.out * inner.length &&
         outer.frequency == inner.frequency * inner.length &&
         outer.spectrum == inner.spectrum * inner.length;
}

}  // namespace

Scalar Side::type(Precision precision) const {
  return encoding ? encoding->type : scalar_of(precision);
}

Int Side::element_bytes(Precision precision) const {
  return scalars() * scalar_bytes(type(precision));
}

Int Side::distance(Pitch pitch) const {
  return std::abs(pitch.stride + pitch.position * position_stride.value_or(0));
}

bool Side::shares_memory_with(const Side& other) const {
  return buffer == other.buffer && byte_offset == other.byte_offset;
}

bool Side::holds_intermediates() const {
  return writable && format != Format::real && !encoding && callback == nullptr && !position_stride;
}

Side Side::plain() const {
  return {.buffer = buffer, .byte_offset = byte_offset, .format = format};
}

Int Problem::held_in(std::size_t axis) const {
  return axes[axis].window.in > 0 ? axes[axis].window.in : axes[axis].length;
}

Int Problem::held_out(std::size_t axis) const {
  if (axes[axis].window.out > 0) return axes[axis].window.out;
  return axis == 0 && has_half_spectrum() ? axes[axis].length / 2 + 1 : axes[axis].length;
}

bool Problem::has_windows() const {
  return std::ranges::any_of(axes, [](const Dim& axis) { return axis.window != Window{}; });
}

Int Problem::lines() const { return product(lengths_of(loops)); }

std::vector<Dim> Problem::dims() const {
  std::vector<Dim> all = axes;
  all.insert(all.end(), loops.begin(), loops.end());
  return all;
}

std::vector<Int> lengths_of(const std::vector<Dim>& dims) {
  std::vector<Int> lengths(dims.size());
  std::ranges::transform(dims, lengths.begin(), &Dim::length);
  return lengths;
}

Problem mirror(Problem problem) {
  std::swap(problem.in, problem.out);
  for (Dim& axis : problem.axes) {
    std::swap(axis.in, axis.out);
    std::swap(axis.window.in, axis.window.out);
  }
  for (Dim& loop : problem.loops) std::swap(loop.in, loop.out);
  problem.mirrored = !problem.mirrored;
  return problem;
}

void link_in(Problem& problem, const Link& link) {
  append_link(problem.in, problem.axes.front().in, link);
}

void link_out(Problem& problem, const Link& link) {
  append_link(problem.out, problem.axes.front().out, link);
}

Problem with_window_linked(Problem problem) {
  const Window window = std::exchange(problem.axes.front().window, {});
  if (window.in > 0) link_in(problem, link::Pad{window.in});
  if (window.out > 0) link_out(problem, link::Pad{window.out});
  return problem;
}

Problem with_tidy_loops(Problem problem) {
  // Within a convolution, the other axes' transforms may convolve too, but with a chirp.
  if (!problem.has_users_filter()) {
    for (Dim& loop : problem.loops) loop.spectrum = 0;
  }
  std::erase_if(problem.loops, [](const Dim& loop) { return loop.length == 1; });

  // A side that an axis already walks closely gains less from neighbouring lines.
  Int axis_in = std::numeric_limits<Int>::max();
  Int axis_out = axis_in;
  for (const Dim& axis : problem.axes) {
    if (axis.length == 1) continue;
    axis_in = std::min(axis_in, problem.in.distance(axis.in));
    axis_out = std::min(axis_out, problem.out.distance(axis.out));
  }
  const bool by_out = axis_out == axis_in ? !problem.mirrored : axis_in == 1 || axis_out > 1;
  std::ranges::stable_sort(problem.loops, {}, [&](const Dim& loop) {
    return by_out ? problem.out.distance(loop.out) : problem.in.distance(loop.in);
  });

  std::vector<Dim> joined;
  for (const Dim& loop : problem.loops) {
    if (!joined.empty() && continues(joined.back(), loop)) {
      joined.back().length *= loop.length;
    } else {
      joined.push_back(loop);
    }
  }
  problem.loops = std::move(joined);
  return problem;
}

bool lines_are_independent(const Problem& problem) {
  const Side& in = problem.in;
  const Side& out = problem.out;
  if (!in.shares_memory_with(out) || problem.lines() == 1) return true;

  if (!in.writable || !out.writable) return false;
  const Int in_bytes = in.element_bytes(problem.precision);
  const Int out_bytes = out.element_bytes(problem.precision);
  const auto stays_put = [&](const Dim& dim) {
    return dim.length == 1 || (dim.in.position == 0 && dim.out.position == 0 &&
                               dim.in.stride * in_bytes == dim.out.stride * out_bytes);
  };
  const std::vector<Dim> dims = problem.dims();
  if (problem.axes.empty()) return std::ranges::all_of(dims, stays_put);
  if (!std::all_of(dims.begin() + 1, dims.end(), stays_put)) return false;

  if (dims.front().length == 1 && !in.position_stride) return true;
  // Links move values only along the first axis. Of two packed rows, one lies within the other.
  const Int in_stride = in.position_stride.value_or(dims.front().in.stride);
  const Int out_stride = out.position_stride.value_or(dims.front().out.stride);
  return in_stride == out_stride && (in_bytes == out_bytes || in_stride == 1);
}

}  // namespace fftsmith
