#include "generator/plan/strategies.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

/// OpenCL's widest vector.
constexpr Int most_scalars = 16;
constexpr Int cache_line_bytes = 128;
/// Below this many elements, a row or a plane is too little work for a group.
constexpr Int few_elements = 1024;

Int ceil_power_of_two(Int n) { return static_cast<Int>(std::bit_ceil(as_size(n))); }

/// Chooses the kernel for a problem whose sides do not overwrite each other.
class Tiler {
 public:
  Tiler(const Problem& problem, const CostModel& model)
      : problem_(with_tidy_loops(problem)),
        model_(model),
        profile_(model.profile()),
        likes_(schedulers_for(profile_).front()->movement()),
        parts_(problem.in.format == Format::real ? 1 : 2),
        in_bytes_(problem.in.element_bytes(problem.precision)),
        out_bytes_(problem.out.element_bytes(problem.precision)),
        loaded_bytes_(in_bytes_ / problem.in.scalars() * parts_),
        group_size_(floor_power_of_two(std::min(likes_.group_size, profile_.max_group_size))) {
    if (problem_.loops.empty()) problem_.loops.emplace_back();
  }

  [[nodiscard]] Solution solve() const {
    const Int bytes =
        problem_.lines() * (loaded_bytes_ + out_bytes_ / problem_.out.scalars() * parts_);
    Solution solution{.cycles = model_.copy_cycles(bytes),
                      .scratch_bytes = problem_.scratch_in_use};
    if (std::optional<TileConversion> tiles = by_tiles()) {
      solution.steps.emplace_back(std::move(*tiles));
    } else {
      solution.steps.emplace_back(by_rows());
    }
    return solution;
  }

 private:
  [[nodiscard]] Int most_groups() const { return likes_.groups_per_unit * profile_.compute_units; }

  [[nodiscard]] bool leaves_units_idle(Int pieces) const {
    return pieces < 4 * profile_.compute_units;
  }

  [[nodiscard]] Int row_width(const Dim& row) const {
    if (row.in.stride != 1 || row.out.stride != 1) return 1;
    const Int widest = std::min({likes_.vector_bytes / std::max(in_bytes_, out_bytes_),
                                 likes_.vector_elements, most_scalars / parts_});
    // Most of a row should be whole vectors, wherever it begins.
    return floor_power_of_two(std::min(widest, row.length / 8));
  }

  [[nodiscard]] RowConversion by_rows() const {
    RowConversion step{{.problem = problem_,
                        .group_size = group_size_,
                        .most_groups = most_groups(),
                        .minds_alignment = likes_.minds_alignment}};
    std::vector<Dim>& loops = step.problem.loops;
    const Dim fastest = loops.front();
    step.width = row_width(fastest);
    // Single elements may come from anywhere, so short rows are run together.
    const bool is_short =
        step.width == 1 && !fastest.is_batch() && fastest.length < likes_.short_row;
    const auto end = is_short ? loops.end() : loops.begin() + 1;
    step.problem.axes.assign(loops.begin(), end);
    loops.erase(loops.begin(), end);

    const Int vectors = step.length() / step.width;
    const bool is_long = step.width > 1 && vectors >= few_elements;
    step.boundary = is_long ? std::max(step.width, cache_line_bytes / out_bytes_) : step.width;
    constexpr Int bytes_in_flight = 32;
    step.batch = std::clamp(bytes_in_flight / step.width / (in_bytes_ + out_bytes_),
                            likes_.row_batch.least, likes_.row_batch.most);
    while (true) {
      step.team = std::min(group_size_, ceil_power_of_two(ceil_div(vectors, step.batch)));
      if (step.batch == 1 || !leaves_units_idle(step.pieces())) break;
      step.batch /= 2;
    }
    return step;
  }

  /// `widest` is what has proved fastest on a GPU.
  [[nodiscard]] Int tile_width(const TileConversion& step, Int length, Int stride,
                               Int widest) const {
    if (step.z().length > 1 || stride != 1) return 1;
    const Int width = floor_power_of_two(std::min(widest, likes_.tile_vector));
    // A tile has vectors only if they fill it, and a short axis is all one tile.
    return length > 32 * width ? width : std::gcd(width, length);
  }

  /// A block's row is 16 bytes: wider registers are slow to zip across their halves.
  void choose_blocks(TileConversion& step) const {
    constexpr Int block_bytes = 16;
    constexpr Int cpu_line_bytes = 64;
    const Int side = block_bytes / loaded_bytes_;
    const auto extent = [&](const Dim& dim) {
      return dim.is_batch() ? side : std::min(dim.length, side);
    };
    const Int columns = extent(step.x());
    const Int rows = extent(step.y());
    const bool fills_vectors = columns == side || (rows == side && step.y().in.stride == columns);
    step.by_blocks = true;
    if (step.z().length == 1 && step.x().in.stride == 1 && fills_vectors) {
      step.in_width = side;
      step.tile_x = step.block_x = columns;
      step.tile_y = step.block_y = rows;
    }
    step.in_line = cpu_line_bytes / loaded_bytes_;
    step.out_line = cpu_line_bytes / out_bytes_;
    step.out_width = std::min({step.out_line, likes_.tile_vector, most_scalars / parts_});
  }

  /// Takes z, x and y from the loops, if the sides' fastest dimensions differ.
  static bool take_tile_axes(Problem& problem, Int element_bytes) {
    std::vector<Dim>& loops = problem.loops;
    const auto fastest_in = [&] {
      return std::ranges::min_element(loops, {}, [](const Dim& loop) {
        return loop.in.stride == 0 ? std::numeric_limits<Int>::max() : std::abs(loop.in.stride);
      });
    };
    const auto take = [&](auto loop) {
      problem.axes.push_back(*loop);
      loops.erase(loop);
    };
    if (fastest_in() != loops.begin()) {
      problem.axes.emplace_back();
    } else if (!loops.front().is_batch() &&
               loops.front().length * element_bytes < cache_line_bytes) {
      take(loops.begin());
    }
    if (fastest_in() == loops.begin()) return false;
    take(fastest_in());
    take(loops.begin());
    return true;
  }

  /// Doubles one side or the other, for as long as the tile fits.
  void grow_tile(TileConversion& step) const {
    const Int budget = std::min(likes_.tile_bytes, profile_.local_bytes) / loaded_bytes_;
    const Int length_x = round_up(step.x().length, step.by_blocks ? 1 : step.in_width);
    const Int length_y = round_up(step.y().length, step.by_blocks ? 1 : step.out_width);
    while (step.tile_x < length_x || step.tile_y < length_y) {
      TileConversion larger = step;
      // Stores gain more from long runs than loads do, once a run of loads is a few sectors long.
      const Int wanted_x = std::max(std::min<Int>(step.tile_y, 32 * step.in_width),
                                    step.tile_y / likes_.tile_aspect);
      if (step.tile_y == length_y || (step.tile_x < length_x && step.tile_x < wanted_x)) {
        larger.tile_x = std::min(2 * step.tile_x, length_x);
      } else {
        larger.tile_y = std::min(2 * step.tile_y, length_y);
      }
      const bool is_enough =
          step.local_elements() >= few_elements && leaves_units_idle(larger.pieces());
      if (larger.local_elements() > budget || is_enough) return;
      step = std::move(larger);
    }
  }

  [[nodiscard]] std::optional<TileConversion> by_tiles() const {
    TileConversion step{{.problem = problem_,
                         .group_size = group_size_,
                         .most_groups = most_groups(),
                         .minds_alignment = likes_.minds_alignment}};
    if (!take_tile_axes(step.problem, std::min(in_bytes_, out_bytes_))) return {};
    // The cache gathers a small plane as well as local memory would.
    if (product(lengths_of(step.problem.axes)) < few_elements) return {};
    if (group_size_ == 1) {
      choose_blocks(step);
    } else {
      step.tile_x = step.in_width =
          tile_width(step, step.x().length, step.x().in.stride, 4 / in_bytes_);
      step.tile_y = step.out_width =
          tile_width(step, step.y().length, step.y().out.stride, 8 / out_bytes_);
    }
    if (step.local_elements() * loaded_bytes_ > profile_.local_bytes) return {};
    grow_tile(step);
    const Int loads = step.z().length * step.tile_x * step.tile_y / step.in_width;
    step.batch = std::min(ceil_div(loads, group_size_), likes_.tile_batch);
    return step;
  }

  /// Its loops are in the output's order, fastest first.
  Problem problem_;
  const CostModel& model_;
  const DeviceProfile& profile_;
  Movement likes_;
  /// The scalars in an element.
  Int parts_;
  /// Of an element in one buffer.
  Int in_bytes_;
  Int out_bytes_;
  /// Of an element of the input, in all of its planes.
  Int loaded_bytes_;
  Int group_size_;
};

/// Scratch holds the narrower of the two types, packed in the output's order.
Attempt through_scratch(Planner& planner, const Problem& problem) {
  const auto scalar_size = [&](const Side& side) {
    return side.element_bytes(problem.precision) / side.scalars();
  };
  const bool converts_first = scalar_size(problem.out) <= scalar_size(problem.in);
  Side scratch{.buffer = Buffer::scratch,
               .format = problem.in.format == Format::real ? Format::real : Format::interleaved};
  scratch.encoding = (converts_first ? problem.out : problem.in).encoding;

  Problem there = with_tidy_loops(problem);
  there.scratch_in_use = problem.member_lines() * scratch.element_bytes(problem.precision);
  if (planner.passes_cap(there)) return {};
  Problem back = there;
  Int stride = 1;
  for (std::size_t loop = 0; loop < there.loops.size(); ++loop) {
    there.loops[loop].out = back.loops[loop].in = {stride};
    stride *= there.loops[loop].length_for(problem.members);
  }
  there.out = back.in = scratch;
  // The scales go with the conversion. The other kernel has one encoding on both sides: a copy.
  if (converts_first) {
    std::swap(there.out.links, back.out.links);
  } else {
    std::swap(there.in.links, back.in.links);
  }
  return joined(Tiler(there, planner.model()).solve(), Tiler(back, planner.model()).solve());
}

}  // namespace

Attempt conversion(Planner& planner, const Problem& problem) {
  if (!lines_are_independent(problem)) return through_scratch(planner, problem);
  return Tiler(problem, planner.model()).solve();
}

}  // namespace fftsmith
