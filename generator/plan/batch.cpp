#include "generator/plan/batch.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "generator/plan/whole_transform.hpp"

namespace fftsmith {
namespace {

constexpr Int many_members = 64;
/// Enough to keep any device busy.
constexpr Int many_points = Int{1} << 26;

bool is_outermost(const Geometry& geometry, std::size_t dim) {
  for (const Array* array : {&geometry.input, &geometry.output}) {
    for (std::size_t other = 0; other < geometry.lengths.size(); ++other) {
      if (array->lengths[other] > 1 &&
          std::abs(array->strides[other]) > std::abs(array->strides[dim]))
        return false;
    }
  }
  return true;
}

bool joins_batch(const Geometry& geometry, std::size_t dim) {
  const Int length = geometry.lengths[dim];
  if (length == 1 || geometry.is_axis(dim) || geometry.has_places ||
      (geometry.filter && geometry.filter->lengths[dim] > 1) ||
      geometry.input.lengths[dim] != length || geometry.output.lengths[dim] != length)
    return false;
  if (geometry.batch() == 1) return is_outermost(geometry, dim);
  return geometry.input.strides.front() == geometry.input.strides[dim] * length &&
         geometry.output.strides.front() == geometry.output.strides[dim] * length;
}

}  // namespace

Geometry with_outer_loops_in_batch(Geometry geometry) {
  for (std::size_t dim = 1; dim < geometry.lengths.size(); ++dim) {
    if (!joins_batch(geometry, dim)) continue;
    geometry.lengths.front() *= std::exchange(geometry.lengths[dim], 1);
    for (Array* array : {&geometry.input, &geometry.output}) {
      array->lengths.front() = array->shape.front() = geometry.batch();
      array->lengths[dim] = array->shape[dim] = 1;
      array->strides.front() = std::exchange(array->strides[dim], 0);
    }
    return with_outer_loops_in_batch(std::move(geometry));
  }
  return geometry;
}

bool is_interleaved(const Geometry& geometry) {
  for (const Array* array : {&geometry.input, &geometry.output}) {
    for (std::size_t dim = 1; dim < geometry.lengths.size(); ++dim) {
      if (geometry.batch() > 1 && array->lengths[dim] > 1 && array->strides[dim] != 0 &&
          array->strides[dim] == array->strides.front() * geometry.batch())
        return true;
    }
  }
  return false;
}

Geometry with_batch_as_loop(Geometry geometry) {
  for (Array* array : {&geometry.input, &geometry.output}) {
    array->lengths.push_back(std::exchange(array->lengths.front(), 1));
    array->shape.push_back(std::exchange(array->shape.front(), 1));
    array->strides.push_back(std::exchange(array->strides.front(), 0));
  }
  geometry.lengths.push_back(std::exchange(geometry.lengths.front(), 1));
  return geometry;
}

Int typical_batch(const Geometry& geometry) {
  if (is_interleaved(geometry)) return geometry.batch();
  if (geometry.batch() < many_members) return geometry.batch() == 1 ? 1 : few_members;
  const Int points = product(geometry.lengths) / geometry.batch();
  return std::max(many_members, static_cast<Int>(std::bit_floor(as_size(many_points / points))));
}

bool members_are_independent(const Transform& transform, const Geometry& geometry) {
  if (transform.placement == Placement::out_of_place) return true;
  const Int pitch = geometry.input.strides.front() * geometry.input.element_bytes;
  if (pitch != geometry.output.strides.front() * geometry.output.element_bytes) return false;

  // The bytes that both sides of the first member span.
  Int begin = 0;
  Int end = 0;
  for (const Array* array : {&geometry.input, &geometry.output}) {
    const Int others = pitch * (array->lengths.front() - 1);
    begin = std::min(begin, array->lowest * array->element_bytes - std::min<Int>(others, 0));
    end = std::max(end, array->end_byte() - std::max<Int>(others, 0));
  }
  if (end - begin <= std::abs(pitch)) return true;

  // Members that interleave are safe if every element stays within its line.
  const Problem problem = problem_of(transform, geometry);
  return !is_convolution(transform) && !problem.has_unlinked_axes() &&
         lines_are_independent(problem);
}

bool is_open_ended(const Transform& transform, const Geometry& geometry) {
  return geometry.batch() == 1 ||
         (is_outermost(geometry, 0) && members_are_independent(transform, geometry));
}

}  // namespace fftsmith
