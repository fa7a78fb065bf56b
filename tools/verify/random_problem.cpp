#include "tools/verify/random_problem.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {
namespace {

bool can_have(Feature feature, Kind kind, const Options& options) {
  if (feature == Feature::power) return kind == Kind::complex || kind == Kind::real_to_complex;
  if (feature == Feature::stft) return kind == Kind::complex || is_half_complex(kind);
  if (feature == Feature::spectral) return options.only_direction != Direction::inverse;
  // A convolution or a conversion runs forward, on complex values or on real ones.
  if (feature != Feature::convolution && feature != Feature::conversion) return true;
  return !is_real_to_real(kind) && options.only_direction != Direction::inverse;
}

/// The eight DCTs and DSTs share most of their code, so each gets fewer turns.
std::vector<std::pair<Kind, Feature>> tickets_of(const ProblemSpace& space) {
  std::vector<Feature> chiefs = space.features;
  std::erase_if(chiefs, [](Feature feature) { return feature >= Feature::callbacks; });
  if (chiefs.empty()) chiefs = {Feature::plain};
  std::vector<std::pair<Kind, Feature>> tickets;
  for (const Kind kind : space.kinds) {
    const std::size_t turns = kind == Kind::complex ? 8 : is_half_complex(kind) ? 4 : 1;
    for (const Feature feature : chiefs) {
      if (!can_have(feature, kind, space.options)) continue;
      tickets.insert(tickets.end(), turns, {kind, feature});
    }
  }
  return tickets;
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

void set_strides(Layout& layout, const std::vector<std::ptrdiff_t>& strides_with_batch) {
  layout.batch_stride = strides_with_batch.front();
  layout.strides.assign(strides_with_batch.begin() + 1, strides_with_batch.end());
}

std::vector<std::ptrdiff_t> draw_any_strides(Dice& dice, const std::vector<std::size_t>& lengths) {
  const std::vector<std::size_t> nesting = draw_nesting(dice, lengths.size());
  const std::size_t first_stride = dice.pick(std::array<std::size_t, 6>{1, 1, 1, 1, 2, 3});
  return draw_strides(dice, lengths, nesting, first_stride);
}

void draw_layout(Dice& dice, Layout& layout, const Side& side, bool may_repeat) {
  if (dice.one_in(2)) {
    std::vector<std::ptrdiff_t> strides = draw_any_strides(dice, side.lengths);
    if (may_repeat && dice.one_in(10)) strides[dice.between(0, strides.size() - 1)] = 0;
    set_strides(layout, strides);
  }
  layout.planar = side.complex && dice.one_in(4);
}

/// Lengths that hold either side's.
std::vector<std::size_t> room_for(const Side& one, const Side& other) {
  std::vector<std::size_t> room(one.lengths.size());
  std::ranges::transform(one.lengths, other.lengths, room.begin(), std::ranges::max);
  return room;
}

/// Each real line lies where its spectrum does, so the halved axis is the fastest on both sides.
void draw_in_place_real_layouts(Dice& dice, Transform& transform) {
  const bool forward = transform.kind == Kind::real_to_complex;
  const std::size_t halved = halved_axis(transform) + 1;
  Side real = forward ? input_side(transform) : output_side(transform);
  real.lengths[halved] = (real.lengths[halved] + 1) / 2;
  const std::vector<std::size_t> room =
      room_for(real, forward ? output_side(transform) : input_side(transform));
  std::vector<std::size_t> nesting = draw_nesting(dice, room.size());
  std::iter_swap(nesting.begin(), std::ranges::find(nesting, halved));
  std::vector<std::ptrdiff_t> strides = draw_strides(dice, room, nesting, 1);
  strides[halved] = 1;
  set_strides(forward ? transform.output : transform.input, strides);
  for (std::ptrdiff_t& stride : strides) stride *= 2;
  strides[halved] = 1;
  set_strides(forward ? transform.input : transform.output, strides);
}

void draw_in_place_layouts(Dice& dice, Transform& transform) {
  const Side input = input_side(transform);
  const Side output = output_side(transform);
  if (transform.quantity != Quantity::value) return;
  if (is_half_complex(transform.kind)) {
    if (dice.one_in(2)) draw_in_place_real_layouts(dice, transform);
  } else if (input.lengths != output.lengths && !dice.one_in(4)) {
    set_strides(transform.input, draw_any_strides(dice, room_for(input, output)));
    transform.output.strides = transform.input.strides;
    transform.output.batch_stride = transform.input.batch_stride;
    transform.input.planar = transform.output.planar = input.complex && dice.one_in(4);
  } else if (input.lengths == output.lengths) {
    draw_layout(dice, transform.input, input, false);
  }
}

void draw_layouts(Dice& dice, Transform& transform) {
  if (transform.filter) {
    draw_layout(dice, transform.filter->layout, filter_side(transform), true);
    transform.filter->layout.batch_stride.reset();
  }
  if (transform.placement == Placement::in_place) return draw_in_place_layouts(dice, transform);
  transform.may_overwrite_input = dice.one_in(5);
  draw_layout(dice, transform.input, input_side(transform), !transform.may_overwrite_input);
  draw_layout(dice, transform.output, output_side(transform), false);
}

void draw_features(Dice& dice, const ProblemSpace& space, Feature chief, Problem& problem) {
  Transform& transform = problem.transform;
  const auto has = [&](Feature feature) {
    const bool listed = std::ranges::count(space.features, feature) > 0;
    return feature == chief || (chief != Feature::plain && listed && dice.one_in(3));
  };
  const bool convolves = chief == Feature::convolution || chief == Feature::spectral;
  const bool is_plainer = chief == Feature::convolution || chief == Feature::conversion;
  if (chief == Feature::stft) {
    problem.options.only_direction = dice.pick(directions_of(problem));
    draw_stft(dice, transform, problem.direction() == Direction::inverse);
  } else if (!is_plainer && has(Feature::mixed)) {
    draw_axis_kinds(dice, transform);
  }
  if (convolves || chief == Feature::conversion) {
    if (is_half_complex(transform.kind)) transform.kind = Kind::real;
    problem.options.only_direction = Direction::forward;
  }
  if (chief == Feature::conversion) transform.axes = Axes::none();
  if (convolves) {
    (chief == Feature::spectral ? draw_spectrum : draw_filter)(dice, transform);
    if (transform.norm != Norm::none) transform.norm = Norm::backward;
  } else if (!transform.stft && has(Feature::padding)) {
    draw_own_shapes(dice, transform);
  }
  if (!convolves && !is_plainer) {
    if (has(Feature::shifts)) draw_shifts(dice, transform);
    if (has(Feature::modes)) draw_modes(dice, transform);
    if (!transform.stft && has(Feature::windows)) draw_windows(dice, transform);
  }
  if (chief != Feature::conversion && can_have(Feature::power, transform.kind, problem.options) &&
      !is_inverse_stft(transform) && has(Feature::power))
    transform.quantity = dice.pick({Quantity::magnitude, Quantity::power, Quantity::decibels});
  if (chief == Feature::conversion || has(Feature::types)) {
    // The scales suit one direction.
    problem.options.only_direction = dice.pick(directions_of(problem));
    draw_storage(dice, transform, problem.direction(),
                 std::ranges::count(space.precisions, Precision::float64) > 0);
  }
}

void draw_running(Dice& dice, const ProblemSpace& space, Problem& problem) {
  const auto has = [&](Feature feature) {
    return std::ranges::count(space.features, feature) > 0 && dice.one_in(3);
  };
  const Transform& transform = problem.transform;
  if (has(Feature::callbacks) && !tools::is_conversion(transform)) {
    const bool may_have_places =
        transform.placement != Placement::in_place || transform.input.strides.empty();
    problem.callbacks = may_have_places && dice.one_in(2) ? tools::CallbackForm::place
                                                          : tools::CallbackForm::memory;
  }
  if (has(Feature::efforts) && problem.options.effort == Effort::estimate) {
    problem.options.effort =
        dice.pick({Effort::quick, Effort::quick, Effort::adaptive, Effort::measure});
    if (problem.options.effort == Effort::measure) problem.options.budget_seconds = 0;
  }
}

}  // namespace

bool has_problems(const ProblemSpace& space) { return !tickets_of(space).empty(); }

Problem random_problem(const ProblemSpace& space, std::uint64_t seed, std::uint64_t index) {
  Dice dice(seed, index);
  Problem problem{.options = space.options, .seed = seed};
  Transform& transform = problem.transform;
  const auto [kind, feature] = dice.pick(tickets_of(space));
  transform.kind = kind;
  transform.precision = dice.pick(space.precisions);
  transform.norm = dice.pick(std::array{Norm::backward, Norm::ortho, Norm::forward, Norm::none});
  draw_shape(dice, space, transform);
  if (dice.one_in(3)) transform.placement = Placement::in_place;
  draw_features(dice, space, feature, problem);
  draw_layouts(dice, transform);
  if (dice.one_in(2)) problem.input_offset = dice.between(1, 9);
  if (dice.one_in(2)) problem.output_offset = dice.between(1, 9);
  if (dice.one_in(2)) problem.options.caller_scratch = true;
  if (dice.one_in(2)) problem.options.only_direction = dice.pick(directions_of(problem));
  draw_running(dice, space, problem);
  return problem;
}

}  // namespace fftsmith::verify
