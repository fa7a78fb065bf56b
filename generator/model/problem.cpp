#include "generator/model/problem.hpp"
#include "generator/model/scalar.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

namespace fftsmith {
namespace {

void append_link(Side& side, Pitch& axis, const Link& link) {
  if (axis.position == 0) {
    side.position_strides.push_back(axis.stride);
    axis = {.position = 1, .axis = side.position_strides.size() - 1};
  }
  side.links.push_back({link, axis.axis});
}

bool continues(const Dim& inner, const Dim& outer) {
  return !inner.is_batch() && inner.slice_rank == outer.slice_rank &&
         outer.in == inner.in * inner.length && outer.out == inner.out * inner.length &&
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

Int Side::stride_of(Pitch pitch) const {
  return pitch.stride + (pitch.position == 0 ? 0 : pitch.position * position_strides[pitch.axis]);
}

Int Side::distance(Pitch pitch) const { return std::abs(stride_of(pitch)); }

bool Side::shares_memory_with(const Side& other) const {
  return buffer == other.buffer && byte_offset == other.byte_offset;
}

bool Side::holds_intermediates() const {
  return writable && format != Format::real && !encoding && callback == nullptr && !has_positions();
}

Side Side::plain() const {
  return {.buffer = buffer,
          .byte_offset = byte_offset,
          .group_elements = group_elements,
          .format = format};
}

Int Problem::held_in(std::size_t axis) const {
  return axes[axis].extent.in.count > 0 ? axes[axis].extent.in.count : axes[axis].length;
}

Int Problem::held_out(std::size_t axis) const {
  if (axes[axis].extent.out.count > 0) return axes[axis].extent.out.count;
  return axis == 0 && has_half_spectrum() ? axes[axis].length / 2 + 1 : axes[axis].length;
}

bool Problem::has_unlinked_axes() const { return std::ranges::any_of(axes, &Dim::is_unlinked); }

Int Problem::lines() const { return product(lengths_of(loops)); }

Int Problem::member_lines() const { return points_of(loops, 1); }

bool Problem::has_batch() const {
  return std::ranges::any_of(loops, &Dim::is_batch) || std::ranges::any_of(axes, &Dim::is_batch);
}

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

Int points_of(const std::vector<Dim>& dims, Int members) {
  Int points = 1;
  for (const Dim& dim : dims) points *= dim.length_for(members);
  return points;
}

void link_in(Problem& problem, const Link& link, std::size_t axis) {
  append_link(problem.in, problem.axes[axis].in, link);
}

void link_out(Problem& problem, const Link& link, std::size_t axis) {
  append_link(problem.out, problem.axes[axis].out, link);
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
  bool by_out = axis_out == axis_in ? !problem.mirrored : axis_in == 1 || axis_out > 1;
  // A group must take the lines that it holds.
  if (problem.local_in_use > 0) by_out = problem.out.buffer == Buffer::local;
  std::ranges::stable_sort(problem.loops, {}, [&](const Dim& loop) {
    return std::pair(loop.slice_rank,
                     by_out ? problem.out.distance(loop.out) : problem.in.distance(loop.in));
  });

  std::vector<Dim> joined;
  for (const Dim& loop : problem.loops) {
    if (!joined.empty() && continues(joined.back(), loop)) {
      joined.back().per_member = joined.back().length * loop.per_member;
      joined.back().length *= loop.length;
    } else {
      joined.push_back(loop);
    }
  }
  // Last, it needs no division by its length.
  if (!joined.empty())
    std::ranges::stable_sort(joined.begin() + 1, joined.end(), {}, &Dim::is_batch);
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
  const auto keeps_stride = [&](const Dim& dim) {
    return in.stride_of(dim.in) * in_bytes == out.stride_of(dim.out) * out_bytes;
  };
  const auto stays_put = [&](const Dim& loop) {
    return loop.length == 1 ||
           (loop.in.position == 0 && loop.out.position == 0 && keeps_stride(loop));
  };
  if (!std::ranges::all_of(problem.loops, stays_put)) return false;

  // Links move values only along their own axis. Of two packed rows, one lies within the other.
  return std::ranges::all_of(problem.axes, [&](const Dim& axis) {
    if (axis.length == 1 && axis.in.position == 0) return true;
    if (&axis != &problem.axes.front()) return keeps_stride(axis);
    const Int stride = in.stride_of(axis.in);
    return stride == out.stride_of(axis.out) && (in_bytes == out_bytes || stride == 1);
  });
}

}  // namespace fftsmith
