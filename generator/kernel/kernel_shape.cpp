#include "generator/kernel/kernel_shape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fftsmith {
namespace {

/// What the ticket of a SharedLaunch takes of local memory, with the gap that aligns what follows.
constexpr Int ticket_bytes = 64;

/// The share of a side's positions that its padding leaves, rounded up for each axis.
double unpadded_share(const Side& side, const std::vector<Dim>& dims, Pitch Dim::*pitch) {
  std::vector<Int> positions(side.position_strides.size(), 1);
  for (const Dim& dim : dims) {
    if (const Pitch step = dim.*pitch; step.position != 0)
      positions[step.axis] += (dim.length - 1) * step.position;
  }
  double share = side.buffer == Buffer::local ? 0 : 1;
  for (const auto& [link, axis] : side.links) {
    const auto* pad = std::get_if<link::Pad>(&link);
    if (pad != nullptr && positions[axis] > 0)
      share *= as_real(ceil_div(16 * pad->length, std::exchange(positions[axis], 0))) / 16;
  }
  return share;
}

Access access_of(const Problem& problem, const Side& side, Pitch Dim::*pitch) {
  std::vector<Dim> dims = problem.dims();
  Access access{.element_bytes = side.element_bytes(problem.precision),
                .uniform = !side.has_positions() && side.callback == nullptr,
                .has_alias = side.alias.has_value()};
  const double narrowing =
      as_real(access.element_bytes) / as_real(side.scalars() * scalar_bytes(problem.precision));
  access.traffic =
      std::ceil(16 * unpadded_share(side, dims, pitch) * narrowing * side.dearness) / 16;
  if (problem.has_half_spectrum() && pitch == &Dim::out)
    dims.front().length = dims.front().length / 2 + 1;

  const auto distance = [&](const Dim& dim) { return side.distance(dim.*pitch); };
  const auto axes_end = dims.begin() + std::ssize(problem.axes);
  const auto axis_at = [&](Int wanted) {
    return std::find_if(dims.begin(), axes_end, [&](const Dim& axis) {
      return axis.length > 1 && distance(axis) == wanted;
    });
  };
  const Int line_distance = problem.loops.empty() ? 0 : distance(*axes_end);
  if (const auto closest = axis_at(1); closest != axes_end) {
    access.pattern = Access::Pattern::along;
    access.axis = as_size(closest - dims.begin());
    for (auto axis = closest; axis != axes_end; axis = axis_at(access.run))
      access.run *= axis->length;
    access.lines_adjoin = line_distance == access.run;
  } else if (line_distance == 1) {
    access.pattern = Access::Pattern::across;
    access.run = axes_end->length;
    constexpr Int way_bytes = 1 << 16;
    access.shares_cache_set = distance(dims.front()) * access.element_bytes % way_bytes == 0;
  }
  access.aligned = access.lines_adjoin || std::ranges::all_of(dims, [&](const Dim& dim) {
                     return dim.length == 1 || distance(dim) == 1 ||
                            distance(dim) * access.element_bytes % sector_bytes == 0;
                   });
  return access;
}

}  // namespace

Int callback_local_bytes(const Problem& problem) {
  Int bytes = 0;
  for (const Callback* callback : {problem.in.callback, problem.out.callback})
    bytes += callback == nullptr ? 0 : round_up(static_cast<Int>(callback->local_bytes), 128);
  return bytes;
}

KernelShape shape_of(const Problem& problem) {
  return {.precision = problem.precision,
          .lengths = lengths_of(problem.axes),
          .real = problem.real,
          .mirrored = problem.mirrored,
          .convolves = problem.filter.has_value(),
          .twiddled = problem.resolved > 1,
          .lines = problem.lines(),
          .in = access_of(problem, problem.in, &Dim::in),
          .out = access_of(problem, problem.out, &Dim::out),
          .reserved_bytes = std::max(callback_local_bytes(problem), problem.local_in_use) +
                            (problem.shared ? ticket_bytes : 0),
          .has_lone_item = problem.in.synchronizes || problem.out.synchronizes,
          .shared = problem.shared};
}

}  // namespace fftsmith
