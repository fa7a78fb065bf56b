#include "generator/plan/kernel_shape.hpp"

#include <algorithm>
#include <cmath>

namespace fftsmith {
namespace {

constexpr Int sector_bytes = 32;

double unpadded_share(const Side& side, const std::vector<Dim>& dims, Pitch Dim::*pitch) {
  Int positions = 1;
  for (const Dim& dim : dims) positions += (dim.length - 1) * (dim.*pitch).position;
  for (const Link& link : side.links) {
    if (const auto* pad = std::get_if<link::Pad>(&link))
      return as_real(ceil_div(16 * pad->length, positions)) / 16;
  }
  return 1;
}

Access access_of(const Problem& problem, const Side& side, Pitch Dim::*pitch) {
  std::vector<Dim> dims = problem.dims();
  Access access{.element_bytes = side.element_bytes(problem.precision),
                .uniform = !side.position_stride && side.callback == nullptr};
  const double narrowing =
      as_real(access.element_bytes) / as_real(side.scalars() * scalar_bytes(problem.precision));
  access.traffic = std::ceil(16 * unpadded_share(side, dims, pitch) * narrowing) / 16;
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
  }
  access.aligned = access.lines_adjoin || std::ranges::all_of(dims, [&](const Dim& dim) {
                     return dim.length == 1 || distance(dim) == 1 ||
                            distance(dim) * access.element_bytes % sector_bytes == 0;
                   });
  return access;
}

Int callback_local_bytes(const Side& side) {
  return side.callback == nullptr ? 0 : round_up(static_cast<Int>(side.callback->local_bytes), 128);
}

}  // namespace

KernelShape shape_of(const Problem& problem) {
  return {
      .precision = problem.precision,
      .lengths = lengths_of(problem.axes),
      .real = problem.real,
      .mirrored = problem.mirrored,
      .convolves = problem.filter.has_value(),
      .twiddled = problem.resolved > 1,
      .lines = problem.lines(),
      .in = access_of(problem, problem.in, &Dim::in),
      .out = access_of(problem, problem.out, &Dim::out),
      .callback_local_bytes = callback_local_bytes(problem.in) + callback_local_bytes(problem.out),
      .has_lone_item = problem.in.synchronizes || problem.out.synchronizes};
}

}  // namespace fftsmith
