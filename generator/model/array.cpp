#include "generator/model/array.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace fftsmith {
namespace {

struct Walk {
  Int stride;
  Int last;
  /// The distance that all walks of smaller stride cover together.
  Int reach_below;
};

/// Whether steps of the first `count` walks, forwards or backwards, can add up to `target`.
/// `must_move` rules out taking no step at all. Nested strides settle it without a search;
/// strides so entangled that the tries run out count as meeting.
bool can_reach(const std::vector<Walk>& walks, std::size_t count, Int target, bool must_move,
               Int& tries_left) {
  if (count == 0) return target == 0 && !must_move;
  const Walk& walk = walks[count - 1];
  const Int first = must_move ? 0 : std::max(-walk.last, (target - walk.reach_below) / walk.stride);
  const Int last = std::min(walk.last, (target + walk.reach_below) / walk.stride);
  for (Int steps = first; steps <= last; ++steps) {
    if (--tries_left < 0) return true;
    const Int rest = target - steps * walk.stride;
    if (can_reach(walks, count - 1, rest, must_move && steps == 0, tries_left)) return true;
  }
  return false;
}

/// Whether two elements lie `distance` apart; two different ones if `must_move`.
bool has_distance(const Array& array, Int distance, bool must_move) {
  std::vector<Walk> walks;
  for (std::size_t dim = 0; dim < array.lengths.size(); ++dim) {
    if (array.lengths[dim] == 1) continue;
    if (array.strides[dim] == 0 && must_move) return true;
    if (array.strides[dim] != 0)
      walks.push_back({std::abs(array.strides[dim]), array.lengths[dim] - 1, 0});
  }
  std::ranges::sort(walks, {}, &Walk::stride);
  for (std::size_t i = 1; i < walks.size(); ++i) {
    walks[i].reach_below = walks[i - 1].reach_below + walks[i - 1].stride * walks[i - 1].last;
  }
  Int tries_left = 100'000'000;
  return can_reach(walks, walks.size(), distance, must_move, tries_left);
}

}  // namespace

Array Array::with_batch(Int batch) const {
  Array array = *this;
  (strides.front() < 0 ? array.lowest : array.highest) +=
      strides.front() * (batch - lengths.front());
  array.lengths.front() = array.shape.front() = batch;
  return array;
}

bool overlaps_itself(const Array& array) { return has_distance(array, 0, true); }

bool may_overlap(const Array& a, const Array& b, Int shift) {
  if (a.end_byte() <= shift + b.lowest * b.element_bytes ||
      shift + b.end_byte() <= a.lowest * a.element_bytes) {
    return false;
  }
  if (a.lengths == b.lengths && a.strides == b.strides && a.element_bytes == b.element_bytes) {
    const Int bytes = std::abs(shift);
    return has_distance(a, bytes / a.element_bytes, false) ||
           has_distance(a, ceil_div(bytes, a.element_bytes), false);
  }
  // Every element begins a multiple of the strides' common divisor away from its array's first.
  Int period = 0;
  for (const Array* array : {&a, &b}) {
    for (std::size_t dim = 0; dim < array->lengths.size(); ++dim) {
      if (array->lengths[dim] > 1)
        period = std::gcd(period, array->strides[dim] * array->element_bytes);
    }
  }
  if (period == 0) return true;
  const Int phase = (shift % period + period) % period;
  return phase < a.element_bytes || period - phase < b.element_bytes;
}

}  // namespace fftsmith
