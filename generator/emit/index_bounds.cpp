#include "generator/emit/index_bounds.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "generator/model/geometry.hpp"

namespace fftsmith {
namespace {

/// The positions that a link may go to, if they can be more than twice those that it is given.
Int reach_of(const Link& link) {
  if (const auto* shift = std::get_if<link::Shift>(&link)) return shift->period;
  const auto* overlap = std::get_if<link::Overlap>(&link);
  if (overlap == nullptr) return 0;
  const Framing& framing = overlap->framing;
  return std::max(framing.frames * overlap->pitch, framing.span()) + framing.hop;
}

/// A bound on every index that the kernel computes for so many members.
Int largest_index(const Problem& problem, Int members, Int reach) {
  const std::vector<Dim> dims = problem.dims();
  // A conversion's axes may be loops too, and its elements are numbered.
  Int largest = 2 * points_of(reach > 0 ? dims : problem.loops, members);
  if (!problem.axes.empty())
    largest = std::max(largest, problem.resolved * problem.axes.front().length_for(members));
  for (const auto& [side, pitch] :
       {std::pair(&problem.in, &Dim::in), std::pair(&problem.out, &Dim::out)}) {
    Int offset = reach;
    std::vector<Int> positions(side->position_strides.size());
    for (const Dim& dim : dims) {
      const Pitch step = dim.*pitch;
      offset += std::abs(step.stride) * (dim.length_for(members) - 1);
      if (step.position != 0) positions[step.axis] += step.position * (dim.length - 1);
    }
    for (const auto& [link, axis] : side->links) {
      if (const Int farthest = reach_of(link); farthest > 0)
        positions[axis] = std::max(positions[axis], farthest);
    }
    // Links may double a position. Padding can take its product past 64 bits; the caps keep it just
    // as far past 32.
    constexpr Int cap = std::numeric_limits<std::int32_t>::max();
    for (std::size_t axis = 0; axis < positions.size(); ++axis) {
      const Int stride = std::clamp<Int>(std::abs(side->position_strides[axis]), 1, cap);
      offset += std::min(std::min(2 * positions[axis] + 1, cap) * stride, cap);
    }
    largest = std::max(largest, offset + 1);
  }
  if (!problem.filter) return largest;
  Int spectrum = problem.resolved * problem.axes.front().length * problem.filter->stride;
  for (const Dim& loop : problem.loops) spectrum += loop.spectrum * (loop.length_for(members) - 1);
  return std::max(largest, spectrum);
}

}  // namespace

bool is_narrow(const std::vector<const Problem*>& problems, Int members, Int reach) {
  return std::ranges::all_of(problems, [&](const Problem* problem) {
    return largest_index(*problem, members, reach) < std::numeric_limits<std::int32_t>::max();
  });
}

}  // namespace fftsmith
