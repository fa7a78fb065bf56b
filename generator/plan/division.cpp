#include "generator/plan/division.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "generator/model/mirror.hpp"

namespace fftsmith {
namespace {

/// Packed strides for some dimensions from `stride` on, in the order that they have on the side
/// `like`, with room for so many members. A lone member has its batch outermost. Returns
/// the stride that would come next. Rows take an odd number of a `row_unit`, if there is one.
Int pack(std::vector<Pitch>& pitches, const std::vector<Dim>& dims, std::size_t begin,
         std::size_t end, const Side& like, Int members, Int stride, Int row_unit = 0) {
  std::vector<std::size_t> order(end - begin);
  std::iota(order.begin(), order.end(), begin);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::tuple(members == 1 && dims[i].is_batch(), dims[i].slice_rank,
                      like.distance(dims[i].in));
  });
  for (const std::size_t i : order) {
    pitches[i] = {.stride = stride};
    const Int length = dims[i].length_for(members);
    stride *=
        row_unit > 0 && i == order.front() ? (ceil_div(length, row_unit) | 1) * row_unit : length;
  }
  return stride;
}

/// The columns of a divided axis, meeting one of the whole problem's sides.
Problem columns_at(Problem columns, const Problem& whole, const Side& side, Pitch Dim::*pitch) {
  const Pitch along = whole.axes.front().*pitch;
  columns.in = side;
  columns.filter.reset();
  columns.axes.front().in = along * columns.loops.front().length;
  columns.loops.front().in = along;
  for (std::size_t i = 0; i < whole.loops.size(); ++i)
    columns.loops[i + 1].in = whole.loops[i].*pitch;
  return columns;
}

/// Whether a side has room for the intermediate array of divide_axes, extents considered.
bool fits_in(const Problem& problem, std::size_t count) {
  for (std::size_t axis = 0; axis < count; ++axis) {
    if (problem.held_out(axis) > problem.held_in(axis)) return false;
  }
  return true;
}

bool fits_out(const Problem& problem, std::size_t count) {
  for (std::size_t axis = count; axis < problem.axes.size(); ++axis) {
    if (problem.held_in(axis) > problem.held_out(axis)) return false;
  }
  return true;
}

}  // namespace

Division divide_axes(const Problem& problem, std::size_t count, Intermediate where, Format format,
                     Int lanes) {
  const std::vector<Dim> dims = problem.dims();
  std::vector<Dim> between = dims;
  for (std::size_t i = 0; i < problem.axes.size(); ++i)
    between[i].length = i < count ? problem.held_out(i) : problem.held_in(i);

  Division parts{problem, problem};
  auto& [first, rest] = parts;
  std::vector<Pitch> pitches(dims.size());
  if (where == Intermediate::in_scratch) {
    pack(pitches, between, 0, dims.size(), problem.in, problem.members, 1);
    first.out = {.buffer = Buffer::scratch,
                 .byte_offset = round_up(problem.scratch_in_use, scratch_alignment),
                 .format = format};
    const Int scalars = points_of(between, 1) * first.out.scalars();
    first.scratch_in_use = first.out.byte_offset + scalars * scalar_bytes(problem.precision);
    rest.scratch_in_use = first.scratch_in_use;
  } else if (where == Intermediate::on_chip) {
    const std::size_t rank = problem.axes.size();
    std::vector<Dim> room = between;
    for (std::size_t i = count; i + 1 < rank; ++i)
      room[i].length = std::max(room[i].length, problem.held_out(i));
    // An odd pitch keeps the elements of a column in different banks, or sets of a cache.
    const Int elements = pack(pitches, room, 0, rank, problem.in, 1, 1, lanes);
    pack(pitches, room, rank, dims.size(), problem.in, 1, elements);
    first.out = {.buffer = Buffer::local, .group_elements = elements, .format = format};
  } else {
    const bool at_in = where == Intermediate::at_in;
    first.out = (at_in ? problem.in : problem.out).plain();
    std::ranges::transform(dims, pitches.begin(), at_in ? &Dim::in : &Dim::out);
  }
  rest.in = first.out;
  rest.real = false;
  rest.resolved = 1;

  first.axes = first.loops = rest.axes = rest.loops = {};
  for (std::size_t i = 0; i < dims.size(); ++i) {
    const bool is_loop = i >= problem.axes.size();
    Dim before = dims[i];
    Dim after = dims[i];
    before.out = after.in = pitches[i];
    after.frequency = 0;
    // Where it is a loop, an axis runs only over the elements that lie between the parts.
    Dim& looped = i < count ? after : before;
    looped.length = between[i].length;
    looped.extent = {};
    looped.kind = Kind::complex;
    (i < count ? first.axes : first.loops).push_back(before);
    (i < count || is_loop ? rest.loops : rest.axes).push_back(after);
  }
  return parts;
}

Division divide_within_axis(const Problem& problem, std::size_t index, Int factor,
                            Intermediate where, Int lanes) {
  // Element n1 * cofactor + n2 goes to frequency k1 + factor * k2.
  const Dim axis = problem.axes[index];
  const Int cofactor = axis.length / factor;
  Problem factored = problem;
  factored.axes[index] = {factor, axis.in * cofactor, axis.out};
  factored.axes.insert(factored.axes.begin() + static_cast<Int>(index) + 1,
                       {cofactor, axis.in, axis.out * factor});
  // Planes spare the lanes their shuffles.
  const Format format = lanes > 1 ? Format::planar : Format::interleaved;
  Division parts = divide_axes(factored, index + 1, where, format, lanes);

  // The twiddle between the factors merges with one that the axis already had.
  Problem& rest = parts.rest;
  const Int resolved = index == 0 ? problem.resolved : 1;
  rest.resolved = resolved * factor;
  rest.loops[index].frequency = resolved;
  for (std::size_t loop = 0; index == 0 && loop < problem.loops.size(); ++loop) {
    rest.loops[loop + 1].frequency = problem.loops[loop].frequency;
  }
  return parts;
}

std::vector<Problem> split_parts(Problem problem, Int factor, Intermediate where, Int lanes) {
  // Real columns yield half their frequencies; the rows then produce some of the spectrum's upper
  // half, which stands in for the missing conjugates.
  if (problem.real) link_out(problem, link::Fold{problem.axes.front().length, factor});
  auto [columns, rows] = divide_within_axis(problem, 0, factor, where, lanes);
  return {std::move(columns), std::move(rows)};
}

std::vector<Problem> convolution_parts(const Problem& problem, Int factor, Intermediate where,
                                       Int lanes) {
  const bool at_out = where == Intermediate::at_out;
  Problem plain = at_out ? mirror(problem) : problem;
  plain.mirrored = false;
  plain.filter.reset();
  auto [columns, rows] =
      divide_within_axis(plain, 0, factor, at_out ? Intermediate::at_in : where, lanes);
  rows.out = rows.in;
  rows.filter = problem.filter;
  // The way back is the way there, mirrored, with `out` in the place of `in`.
  Problem back = columns_at(columns, problem, problem.out, &Dim::out);
  back.mirrored = true;
  ++back.dither;
  return {columns_at(columns, problem, problem.in, &Dim::in), without_reordering(rows), back};
}

bool has_one_layout(const Problem& problem) {
  return problem.in.element_bytes(problem.precision) ==
             problem.out.element_bytes(problem.precision) &&
         std::ranges::all_of(problem.dims(),
                             [](const Dim& dim) { return dim.length == 1 || dim.in == dim.out; });
}

Problem without_reordering(Problem problem) {
  for (Dim& axis : problem.axes) axis.out = axis.in;
  for (Dim& loop : problem.loops) loop.out = loop.in;
  return problem;
}

bool sides_nest(const Problem& problem) {
  bool in_reaches_further = false;
  bool out_reaches_further = false;
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    // Only along the first axis may the two sides' elements follow each other at different sizes.
    const Int in =
        problem.held_in(axis) * (axis > 0 ? 1 : problem.in.element_bytes(problem.precision));
    const Int out =
        problem.held_out(axis) * (axis > 0 ? 1 : problem.out.element_bytes(problem.precision));
    in_reaches_further = in_reaches_further || in > out;
    out_reaches_further = out_reaches_further || out > in;
  }
  return !problem.in.shares_memory_with(problem.out) || !in_reaches_further || !out_reaches_further;
}

Intermediate intermediate_between_axes(const Problem& problem, std::size_t count) {
  const bool one_memory = problem.in.shares_memory_with(problem.out);
  // In place with two layouts, only scratch lets the elements move.
  if (one_memory && !(problem.real ? lines_are_independent(problem) : has_one_layout(problem))) {
    return Intermediate::in_scratch;
  }
  if (problem.out.holds_intermediates() && fits_out(problem, count)) return Intermediate::at_out;
  return problem.in.holds_intermediates() && fits_in(problem, count) ? Intermediate::at_in
                                                                     : Intermediate::in_scratch;
}

Intermediate intermediate_for_reals(const Problem& problem, std::size_t count) {
  const bool out_is_usable = problem.out.callback == nullptr && !problem.out.encoding &&
                             lines_are_independent(problem) && fits_out(problem, count) &&
                             (count > 0 || !problem.in.shares_memory_with(problem.out));
  const bool in_is_usable =
      problem.in.buffer == Buffer::scratch && fits_in(problem, std::max<std::size_t>(count, 1));
  return out_is_usable  ? Intermediate::at_out
         : in_is_usable ? Intermediate::at_in
                        : Intermediate::in_scratch;
}

Intermediate intermediate_within_axis(const Problem& problem) {
  const bool usable =
      problem.in.holds_intermediates() && !problem.in.shares_memory_with(problem.out);
  return usable ? Intermediate::at_in : Intermediate::in_scratch;
}

}  // namespace fftsmith
