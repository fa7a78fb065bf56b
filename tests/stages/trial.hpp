#pragma once

// Random transforms that can be cut into stages, and what they must give.

#include <cstring>
#include <span>
#include <vector>

#include "fftsmith/operands.hpp"
#include "tools/verify/dice.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::test {

using Shape = std::vector<std::size_t>;
using Bytes = std::vector<std::byte>;

/// Gives some axes a window, a shift, padding, cropping or modes.
inline void add_features(Transform& transform, verify::Dice& dice) {
  const Shape axes = transform.axes.of_rank(transform.shape.size());
  const Operands plain = operands(transform);
  for (const bool is_output : {false, true}) {
    Layout& side = is_output ? transform.output : transform.input;
    const Operand& whole = is_output ? plain.output : plain.input;
    if (dice.one_in(2)) continue;
    const bool has_modes = whole.complex && dice.one_in(2);
    Shape& lengths = has_modes ? side.modes : side.shape;
    lengths = has_modes ? transform.shape : whole.shape;
    for (const std::size_t axis : axes) {
      if (dice.one_in(2)) lengths[axis] = dice.between(1, lengths[axis] + (is_output ? 0 : 3));
      if (transform.kind == Kind::complex && dice.one_in(3)) side.shifted.push_back(axis);
    }
  }
  const Shape held = operands(transform).input.shape;
  for (const std::size_t axis : axes) {
    std::vector<double>& window = transform.windows.emplace_back(dice.one_in(3) ? held[axis] : 0);
    for (double& weight : window) weight = static_cast<double>(dice.between(4, 12)) / 8;
  }
}

/// `longest` limits the lengths, for each rank from 1 to 4.
inline Transform random_transform(verify::Dice& dice, const Shape& longest) {
  using enum Kind;
  const auto trigonometric = [&] {
    return dice.pick({dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4});
  };
  Transform transform{.batch = dice.pick<std::size_t>({1, 1, 2, 3}),
                      .kind = dice.pick({complex, complex, real_to_complex, complex_to_real, real}),
                      .precision = dice.pick({Precision::float32, Precision::float64}),
                      .norm = dice.pick({Norm::backward, Norm::ortho, Norm::forward, Norm::none}),
                      .forward_scale = dice.pick({1.0, 0.5}),
                      .inverse_scale = dice.pick({1.0, 3.0})};
  const std::size_t rank = dice.pick<std::size_t>({1, 2, 2, 3, 3, 3, 4});
  while (transform.shape.size() < rank)
    transform.shape.push_back(dice.between(2, longest[rank - 1]));
  Shape axes = dice.permutation(rank);
  if (dice.one_in(4)) axes.resize(dice.between(1, rank));
  transform.axes = axes;
  if (transform.kind == real && dice.one_in(2)) {
    transform.kind = trigonometric();
  } else if (transform.kind == real || dice.one_in(4)) {
    while (transform.axis_kinds.size() < axes.size())
      transform.axis_kinds.push_back(transform.kind == real || dice.one_in(2) ? trigonometric()
                                                                              : complex);
    if (transform.kind != real) transform.axis_kinds[dice.between(0, axes.size() - 1)] = complex;
  }
  if (dice.one_in(4)) add_features(transform, dice);
  return transform;
}

/// Random input for a packed transform, and the oracle's result.
struct Trial {
  Trial(Transform given, verify::Dice& dice)
      : transform(std::move(given)),
        sides(operands(transform)),
        direction(dice.pick(sides.directions)) {
    std::size_t count = transform.batch;
    for (const std::size_t length : sides.input.shape) count *= length;
    verify::Values<long double> values(count);
    const auto part = [&] {
      const double number = static_cast<double>(dice.between(0, 1 << 20)) / (1 << 19) - 1;
      transform.precision == Precision::float32 ? append(static_cast<float>(number))
                                                : append(number);
      return number;
    };
    for (auto& value : values) value = {part(), sides.input.complex ? part() : 0};
    expected = verify::expect_transform(transform, direction, std::move(values));
  }

  /// Of a packed output.
  [[nodiscard]] double error_of(std::span<const std::byte> output) const {
    const std::size_t parts = sides.output.complex ? 2 : 1;
    const auto part = [&](std::size_t at) -> long double {
      return transform.precision == Precision::float32 ? read<float>(output, at)
                                                       : read<double>(output, at);
    };
    verify::Values<long double> values(expected.values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = {part(parts * i), parts == 2 ? part(2 * i + 1) : 0};
    return verify::relative_error(values, expected.values, expected.least_energy);
  }

  [[nodiscard]] double bound() const { return verify::error_bound(transform); }

  Transform transform;
  Operands sides;
  Direction direction;
  Bytes input;
  verify::Expectation<long double> expected;

 private:
  void append(auto number) {
    const auto bytes = std::as_bytes(std::span(&number, 1));
    input.insert(input.end(), bytes.begin(), bytes.end());
  }
  template <class Real>
  static Real read(std::span<const std::byte> bytes, std::size_t at) {
    Real number = 0;
    std::memcpy(&number, &bytes[at * sizeof number], sizeof number);
    return number;
  }
};

}  // namespace fftsmith::test
