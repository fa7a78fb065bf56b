#include "tools/verify/random_problem.hpp"

#include <array>
#include <cmath>

#include "tools/verify/geometry.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::verify {
namespace {

constexpr std::array number_types{Scalar::int8,     Scalar::uint8,   Scalar::int16,
                                  Scalar::uint16,   Scalar::int32,   Scalar::uint32,
                                  Scalar::int64,    Scalar::uint64,  Scalar::float16,
                                  Scalar::bfloat16, Scalar::float32, Scalar::float64};

/// Often half, as when padding for a convolution, or just short of the whole.
std::size_t draw_at_most(Dice& dice, std::size_t length) {
  const std::array lengths{length, (length + 1) / 2, std::max(length, std::size_t{2}) - 1,
                           dice.between(1, length), dice.magnitude(length)};
  return dice.pick(lengths);
}

Scalar draw_type(Dice& dice, const Transform& transform, bool with_double) {
  if (axes_of(transform).empty() && dice.one_in(11)) return Scalar::boolean;
  const Scalar type = dice.pick(number_types);
  return type == Scalar::float64 && !with_double ? Scalar::float32 : type;
}

/// About `size`, and not always a power of two.
double draw_scale(Dice& dice, double size) {
  return std::ldexp(dice.pick(std::array{1.0, 1.0, 1.5, 1.1, -1.25}), std::ilogb(size));
}

/// Of the numbers that random_scalar() gives.
double spread_of(Scalar type) {
  return is_floating(type) || type == Scalar::boolean ? 1 : static_cast<double>(greatest(type));
}

/// Gives a side its type, and a bias if the type takes one.
void set_type(Dice& dice, Layout& layout, Scalar type) {
  layout.type = type;
  if (!is_unsigned(type)) return;
  const double middle = spread_of(type) / 2;
  layout.bias = dice.pick(std::array{0.0, middle, middle + 0.5});
}

/// Returns the size of the values that the side stands for.
double draw_source(Dice& dice, Layout& layout, Scalar type) {
  set_type(dice, layout, type);
  if (type == Scalar::boolean) return 1;
  // Unscaled, the products of wide integers would overflow single precision.
  if (spread_of(type) > 0x1p32 || dice.one_in(2))
    layout.scale = draw_scale(dice, 1 / spread_of(type));
  return spread_of(type) * std::abs(layout.scale);
}

/// A result of this size uses most of the type's digits, and sometimes saturates an integer.
void draw_target(Dice& dice, Layout& layout, Scalar type, double size) {
  set_type(dice, layout, type);
  if (type == Scalar::boolean) return;
  const double fill = dice.pick(std::array{0.125, 0.25, 1.0});
  const bool fits = size < 16 * spread_of(type) && size > spread_of(type) / 512;
  if (!fits || dice.one_in(2)) layout.scale = draw_scale(dice, size / (fill * spread_of(type)));
}

}  // namespace

void draw_own_shapes(Dice& dice, Transform& transform) {
  const std::size_t sides = dice.between(1, 3);
  std::vector<std::size_t> input = lengths_read(transform);
  std::vector<std::size_t> output = lengths_written(transform);
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    if (dice.one_in(5)) {
      input[axis] += dice.between(1, input[axis] / 2 + 1);
    } else if (tools::is_transformed(transform, axis)) {
      input[axis] = draw_at_most(dice, input[axis]);
    }
    if (tools::is_transformed(transform, axis)) output[axis] = draw_at_most(dice, output[axis]);
  }
  if (sides != 1) transform.input.shape = input;
  if (sides != 2) transform.output.shape = output;
}

void draw_filter(Dice& dice, Transform& transform) {
  Filter filter{.mode = dice.pick(std::array{ConvolutionMode::full, ConvolutionMode::same,
                                             ConvolutionMode::valid, ConvolutionMode::circular}),
                .correlate = dice.one_in(3)};
  // In mode `valid`, one of the two must be the longer along every axis.
  const bool longer = filter.mode != ConvolutionMode::circular && dice.one_in(5);
  for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
    const std::size_t length = transform.shape[axis];
    if (!tools::is_transformed(transform, axis)) {
      filter.shape.push_back(dice.one_in(2) ? 1 : length);
    } else if (longer && (filter.mode == ConvolutionMode::valid || dice.one_in(2))) {
      filter.shape.push_back(length + dice.between(0, length));
    } else {
      filter.shape.push_back(draw_at_most(dice, length));
    }
  }
  transform.filter = filter;
}

void draw_storage(Dice& dice, Transform& transform, Direction direction, bool with_double) {
  const bool in_place = transform.placement == Placement::in_place;
  const std::size_t sides = in_place ? 3 : dice.between(1, 3);
  const Scalar input_type = draw_type(dice, transform, with_double);
  double size = std::abs(gain(transform, direction));
  if (sides != 1) size *= draw_source(dice, transform.input, input_type);
  if (transform.filter && dice.one_in(2)) {
    size *= draw_source(dice, transform.filter->layout, draw_type(dice, transform, with_double));
  }
  if (transform.quantity == Quantity::power) size *= size;
  if (transform.quantity == Quantity::decibels) size = 20 * (1 + std::abs(std::log10(size)));
  if (sides != 2) {
    draw_target(dice, transform.output,
                in_place ? input_type : draw_type(dice, transform, with_double), size);
  }
}

}  // namespace fftsmith::verify
