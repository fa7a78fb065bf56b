#include "runtime/stages/boxes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "generator/model/fail.hpp"

namespace fftsmith::stages {
namespace {

Shape uncut_grid(const Shape& shape, std::size_t axis) {
  if (axis >= shape.size())
    fail(ErrorCode::invalid_argument, "there is no axis {} in a shape of {} axes", axis,
         shape.size());
  return Shape(shape.size(), 1);
}

void check_within(const char* side, const Shape& shape, const Box& box, std::size_t rank) {
  if (box.origin.size() != shape.size() || box.shape.size() != shape.size()) {
    fail(ErrorCode::invalid_argument,
         "the {} box of rank {} needs an origin and a length for each of {} axes", side, rank,
         shape.size());
  }
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    if (box.origin[dim] <= shape[dim] && box.shape[dim] <= shape[dim] - box.origin[dim]) continue;
    fail(ErrorCode::invalid_argument, "the {} box of rank {}, {}, reaches beyond the array of {}",
         side, rank, box.text(), fmt::join(shape, " x "));
  }
}

}  // namespace

std::size_t Box::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string Box::text() const {
  std::string text;
  for (std::size_t dim = 0; dim < shape.size(); ++dim)
    text += fmt::format("{}{}:{}", dim > 0 ? ", " : "", origin[dim], end(dim));
  return "[" + text + "]";
}

bool meet(const Box& a, const Box& b) {
  for (std::size_t dim = 0; dim < a.shape.size(); ++dim) {
    if (std::max(a.origin[dim], b.origin[dim]) >= std::min(a.end(dim), b.end(dim))) return false;
  }
  return true;
}

Box intersection(Box a, const Box& b) {
  for (std::size_t dim = 0; dim < a.shape.size(); ++dim) {
    const std::size_t end = std::min(a.end(dim), b.end(dim));
    a.origin[dim] = std::max(a.origin[dim], b.origin[dim]);
    a.shape[dim] = end - std::min(a.origin[dim], end);
  }
  return a;
}

Box cell_of(const Shape& shape, const Shape& grid, std::size_t index) {
  Box cell{shape, shape};
  for (std::size_t dim = shape.size(); dim-- > 0; index /= grid[dim]) {
    const std::size_t place = index % grid[dim];
    const std::size_t longer = shape[dim] % grid[dim];
    cell.origin[dim] = shape[dim] / grid[dim] * place + std::min(place, longer);
    cell.shape[dim] = shape[dim] / grid[dim] + (place < longer ? 1 : 0);
  }
  if (index > 0) cell.shape.front() = 0;
  return cell;
}

Box slab(const Shape& shape, std::size_t cut_axis, std::size_t index, std::size_t count) {
  Shape grid = uncut_grid(shape, cut_axis);
  grid[cut_axis] = count;
  return cell_of(shape, grid, index);
}

Box pencil(const Shape& shape, std::size_t whole_axis, std::size_t index, std::size_t count) {
  Shape grid = uncut_grid(shape, whole_axis);
  if (shape.size() < 3) fail(ErrorCode::invalid_argument, "pencils need 3 axes or more; use slabs");
  std::size_t columns = 1;
  for (std::size_t factor = 2; factor * factor <= count; ++factor) {
    if (count % factor == 0) columns = factor;
  }
  grid[whole_axis == 0 ? 1 : 0] = count / columns;
  grid[whole_axis <= 1 ? 2 : 1] = columns;
  return cell_of(shape, grid, index);
}

void check_tiling(const char* side, const Shape& shape, std::span<const Box> boxes) {
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 0; rank < boxes.size(); ++rank) {
    if (std::ranges::count(boxes[rank].shape, 0) > 0) continue;
    check_within(side, shape, boxes[rank], rank);
    ranks.push_back(rank);
  }
  std::ranges::stable_sort(ranks, {}, [&](std::size_t rank) { return boxes[rank].origin[0]; });
  std::size_t covered = 0;
  for (auto one = ranks.begin(); one != ranks.end(); ++one) {
    const Box& box = boxes[*one];
    covered += box.size();
    for (auto other = one + 1; other != ranks.end() && boxes[*other].origin[0] < box.end(0);
         ++other) {
      if (!meet(box, boxes[*other])) continue;
      fail(ErrorCode::invalid_argument, "the {} boxes of ranks {} and {} overlap in {}", side, *one,
           *other, intersection(box, boxes[*other]).text());
    }
  }
  if (const std::size_t size = Box{.shape = shape}.size(); covered != size) {
    fail(ErrorCode::invalid_argument, "the {} boxes hold {} of the {} elements of the array of {}",
         side, covered, size, fmt::join(shape, " x "));
  }
}

Strides packed_strides(const Shape& shape, const Dims& order) {
  Strides strides(shape.size());
  std::size_t stride = 1;
  for (std::size_t place = order.size(); place-- > 0; stride *= shape[order[place]])
    strides[order[place]] = static_cast<std::ptrdiff_t>(stride);
  return strides;
}

Dims slowest_first(const Strides& strides) {
  Dims order(strides.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t dim) { return -std::abs(strides[dim]); });
  return order;
}

}  // namespace fftsmith::stages
