#include "runtime/stages/placement.hpp"

#include <set>
#include <utility>

namespace fftsmith::stages {
namespace {

/// Three take a volume through pencils.
constexpr std::size_t most_free_stages = 3;

/// Into how many parts a tiling cuts each dimension.
Shape grid_of(const std::vector<Box>& boxes, std::size_t rank) {
  Shape grid(rank, 1);
  for (std::size_t dim = 0; dim < rank; ++dim) {
    std::set<std::size_t> origins{0};
    for (const Box& box : boxes) {
      if (box.size() > 0) origins.insert(box.origin[dim]);
    }
    grid[dim] = origins.size();
  }
  return grid;
}

/// About how many cells of `to` a cell of `from` meets.
std::size_t peers(const Shape& from, const Shape& to) {
  std::size_t count = 1;
  for (std::size_t dim = 0; dim < to.size(); ++dim) {
    const bool cuts_line_up = to[dim] % from[dim] == 0 || from[dim] % to[dim] == 0;
    count *= divide_up(to[dim], from[dim]) + (cuts_line_up ? 0 : 1);
  }
  return count;
}

/// Cuts one or two of the looped dimensions. A tie goes to the slower ones, whose runs are longer.
/// `next` is empty if it is yet to be chosen.
Shape best_grid(const Stage& stage, std::size_t ranks, const Shape& previous, const Shape& next) {
  const Shape& shape = stage.output.shape;
  // In passes over a cell: one of its parts stays where it is, and each message has a latency.
  const auto exchange = [](std::size_t count) {
    const auto parts = static_cast<double>(count);
    return 1 - 1 / parts + std::min(parts / 64, 2.0);
  };
  const auto cost = [&](const Shape& grid) {
    return static_cast<double>(cell_of(shape, grid, 0).size()) *
           (2 + exchange(peers(previous, grid)) + exchange(peers(grid, next)));
  };
  const auto most_parts = [&](std::size_t dim) {
    return dim == shape.size() || contains(stage.dims, dim) ? 1 : shape[dim];
  };
  Shape best(shape.size(), 1);
  double least = cost(best);
  for (std::size_t outer = 0; outer < shape.size(); ++outer) {
    for (std::size_t parts = std::min(most_parts(outer), ranks); parts > 1; --parts) {
      for (std::size_t inner = outer + 1; inner <= shape.size(); ++inner) {
        Shape grid(shape.size(), 1);
        grid[outer] = parts;
        if (most_parts(inner) > 1) grid[inner] = std::min(most_parts(inner), ranks / parts);
        if (cost(grid) >= least) continue;
        least = cost(grid);
        best = grid;
      }
    }
  }
  return best;
}

/// Moves those of `left` that are whole in a tiling to the result.
Dims take_whole(Dims& left, const Shape& grid) {
  Dims taken = left;
  std::erase_if(taken, [&](std::size_t dim) { return grid[dim] > 1; });
  std::erase_if(left, [&](std::size_t dim) { return grid[dim] == 1; });
  return taken;
}

/// The dimensions that are transformed in the boxes of the signal, elsewhere, and in those of the
/// spectrum. A half spectrum must come about in the first stage.
struct Groups {
  Dims near{};
  Dims free{};
  Dims far{};
};

Groups groups_of(const Decomposition& decomposition, const Shape& near, Shape far) {
  Groups groups{.free = decomposition.order()};
  if (decomposition.columns() > 0) return groups;
  const std::optional<std::size_t> halved = decomposition.halved();
  if (!halved || near[*halved] == 1) {
    groups.near = take_whole(groups.free, near);
  } else if (std::ranges::any_of(groups.free, [&](std::size_t dim) { return far[dim] > 1; })) {
    far[*halved] = 2;
  }
  groups.far = take_whole(groups.free, far);
  return groups;
}

}  // namespace

std::vector<Placed> place_stages(const Decomposition& decomposition, std::size_t ranks,
                                 const std::vector<Box>& inputs, const std::vector<Box>& outputs) {
  const std::size_t rank = decomposition.input_strides().size();
  const Shape input_grid = grid_of(inputs, rank);
  const Shape output_grid = grid_of(outputs, rank);
  const bool is_mirrored = decomposition.is_mirrored();
  const auto [near, free, far] = groups_of(decomposition, is_mirrored ? output_grid : input_grid,
                                           is_mirrored ? input_grid : output_grid);
  if (decomposition.order().empty()) return {{decomposition.stages({{}}).front(), inputs}};
  const bool starts_in_place = !(is_mirrored ? far : near).empty();
  const bool ends_in_place = !(is_mirrored ? near : far).empty();

  std::vector<Placed> best;
  std::size_t least = SIZE_MAX;
  for (std::size_t count = 0; count <= most_free_stages; ++count) {
    for (std::vector<Dims>& groups : decomposition.groupings(free, count)) {
      if (!near.empty()) groups.insert(groups.begin(), near);
      if (!far.empty()) groups.push_back(far);
      std::vector<Placed> placed;
      Shape grid = input_grid;
      std::size_t left = count;
      // In elements of the busiest rank: a pass for each axis, and one for each exchange.
      std::size_t cost = 0;
      for (const Stage& stage : decomposition.stages(groups)) {
        std::vector<Box>& boxes = placed.emplace_back(Placed{stage, {}}).boxes;
        if (stage.is_first && starts_in_place) {
          boxes = inputs;
        } else if (stage.is_last && ends_in_place) {
          boxes = outputs;
        } else {
          grid = best_grid(stage, ranks, grid, --left == 0 ? output_grid : Shape());
          for (std::size_t index = 0; index < ranks; ++index)
            boxes.push_back(cell_of(stage.output.shape, grid, index));
          cost += boxes.front().size() * (stage.dims.size() + (left == 0 ? 2 : 1));
        }
      }
      if (cost >= least) continue;
      least = cost;
      best = std::move(placed);
    }
  }
  return best;
}

}  // namespace fftsmith::stages
