#include "tools/verify/random_problem.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>
#include <utility>

#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {
namespace {

/// The standard distributions and std::shuffle differ between C++ libraries; these do not.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t index) {
    std::seed_seq sequence{seed, seed >> 32, index, index >> 32};
    engine_.seed(sequence);
  }

  std::size_t between(std::size_t least, std::size_t most) {
    return least + engine_() % (most - least + 1);
  }
  bool one_in(std::size_t count) { return between(1, count) == 1; }
  template <class Range>
  auto pick(const Range& choices) {
    return choices[between(0, choices.size() - 1)];
  }
  /// From 1 to `most`, with each octave as likely as any other.
  std::size_t magnitude(std::size_t most) {
    const std::size_t top = std::size_t{1}
                            << between(0, static_cast<std::size_t>(std::bit_width(most - 1)));
    return between(top / 2 + 1, std::min(top, most));
  }
  std::vector<std::size_t> permutation(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (std::size_t i = 1; i < count; ++i) std::swap(order[i], order[between(0, i)]);
    return order;
  }

 private:
  std::mt19937_64 engine_;
};

/// The eight DCTs and DSTs share most of their code, so each gets fewer turns.
Kind draw_kind(Dice& dice, const std::vector<Kind>& kinds) {
  std::vector<Kind> tickets;
  for (const Kind kind : kinds) {
    tickets.insert(tickets.end(), kind == Kind::complex ? 8 : is_half_complex(kind) ? 4 : 1, kind);
  }
  return dice.pick(tickets);
}

std::size_t draw_length(Dice& dice, std::size_t most, bool smooth_only) {
  const std::size_t size = dice.magnitude(most);
  if (!smooth_only && dice.one_in(2)) return size;
  if (dice.one_in(4)) return std::bit_floor(size);
  constexpr std::array<std::size_t, 10> primes{2, 2, 2, 2, 3, 3, 5, 7, 11, 13};
  std::size_t length = 1;
  while (2 * length <= size) {
    const std::size_t prime = dice.pick(primes);
    if (prime * length <= size) length *= prime;
  }
  return length;
}

void draw_shape(Dice& dice, const ProblemSpace& space, Transform& transform) {
  const std::size_t rank = dice.pick(std::array<std::size_t, 9>{1, 1, 1, 1, 2, 2, 3, 3, 4});
  const std::size_t least = least_length(transform.kind);
  std::size_t room = space.max_elements.value_or(std::max(space.max_length, std::size_t{1} << 18));
  transform.shape.resize(rank);
  for (const std::size_t axis : dice.permutation(rank)) {
    const std::size_t most = std::min(room, space.max_length);
    transform.shape[axis] = std::max(least, draw_length(dice, most, space.smooth_only));
    room = std::max(room / transform.shape[axis], std::size_t{1});
  }
  transform.batch = dice.magnitude(std::min(room, std::size_t{300}));
  if (rank > 1 && dice.one_in(2)) {
    std::vector<std::size_t> axes = dice.permutation(rank);
    axes.resize(dice.between(1, rank));
    transform.axes = axes;
  }
}

/// Axes from the fastest to the slowest.
std::vector<std::size_t> draw_nesting(Dice& dice, std::size_t count) {
  if (dice.one_in(2)) return dice.permutation(count);
  std::vector<std::size_t> row_major(count);
  std::iota(row_major.rbegin(), row_major.rend(), std::size_t{0});
  return row_major;
}

/// Strides that never overlap, with gaps here and there and some axes reversed.
std::vector<std::ptrdiff_t> draw_strides(Dice& dice, const std::vector<std::size_t>& lengths,
                                         const std::vector<std::size_t>& nesting,
                                         std::size_t first_stride) {
  std::vector<std::ptrdiff_t> strides(lengths.size());
  std::size_t stride = first_stride;
  for (const std::size_t axis : nesting) {
    strides[axis] = static_cast<std::ptrdiff_t>(stride) * (dice.one_in(6) ? -1 : 1);
    stride *= lengths[axis];
    if (dice.one_in(2)) stride += dice.between(1, std::min(stride / 4 + 1, std::size_t{17}));
  }
  return strides;
}

Layout layout_of(const std::vector<std::ptrdiff_t>& strides_with_batch) {
  return {{strides_with_batch.begin() + 1, strides_with_batch.end()}, strides_with_batch.front()};
}

Layout draw_layout(Dice& dice, const Side& side, bool may_repeat) {
  Layout layout;
  if (dice.one_in(2)) {
    const std::vector<std::size_t> nesting = draw_nesting(dice, side.lengths.size());
    const std::size_t first_stride = dice.pick(std::array<std::size_t, 6>{1, 1, 1, 1, 2, 3});
    std::vector<std::ptrdiff_t> strides = draw_strides(dice, side.lengths, nesting, first_stride);
    if (may_repeat && dice.one_in(10)) strides[dice.between(0, strides.size() - 1)] = 0;
    layout = layout_of(strides);
  }
  layout.planar = side.complex && dice.one_in(4);
  return layout;
}

/// Each real line lies where its spectrum does, so the halved axis is the fastest on both sides.
void draw_in_place_real_layouts(Dice& dice, Transform& transform) {
  const bool forward = transform.kind == Kind::real_to_complex;
  const Side spectrum = forward ? output_side(transform) : input_side(transform);
  const std::size_t halved = axes_of(transform).back() + 1;
  std::vector<std::size_t> nesting = draw_nesting(dice, spectrum.lengths.size());
  std::iter_swap(nesting.begin(), std::ranges::find(nesting, halved));
  std::vector<std::ptrdiff_t> strides = draw_strides(dice, spectrum.lengths, nesting, 1);
  strides[halved] = 1;
  (forward ? transform.output : transform.input) = layout_of(strides);
  for (std::ptrdiff_t& stride : strides) stride *= 2;
  strides[halved] = 1;
  (forward ? transform.input : transform.output) = layout_of(strides);
}

void draw_layouts(Dice& dice, Transform& transform) {
  if (!dice.one_in(3)) {
    transform.may_overwrite_input = dice.one_in(5);
    transform.input = draw_layout(dice, input_side(transform), !transform.may_overwrite_input);
    transform.output = draw_layout(dice, output_side(transform), false);
    return;
  }
  transform.placement = Placement::in_place;
  if (!is_half_complex(transform.kind)) {
    transform.input = draw_layout(dice, input_side(transform), false);
  } else if (dice.one_in(2)) {
    draw_in_place_real_layouts(dice, transform);
  }
}

}  // namespace

Problem random_problem(const ProblemSpace& space, std::uint64_t seed, std::uint64_t index) {
  Dice dice(seed, index);
  Problem problem{.options = space.options, .seed = seed};
  Transform& transform = problem.transform;
  transform.kind = draw_kind(dice, space.kinds);
  transform.precision = dice.pick(space.precisions);
  transform.norm = dice.pick(std::array{Norm::backward, Norm::ortho, Norm::forward, Norm::none});
  draw_shape(dice, space, transform);
  draw_layouts(dice, transform);
  if (dice.one_in(2)) problem.input_offset = dice.between(1, 9);
  if (dice.one_in(2)) problem.output_offset = dice.between(1, 9);
  if (dice.one_in(2)) problem.options.caller_scratch = true;
  if (dice.one_in(2)) problem.options.only_direction = dice.pick(directions_of(problem));
  return problem;
}

}  // namespace fftsmith::verify
