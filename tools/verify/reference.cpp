#include "tools/verify/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {
namespace {

/// Packed, row-major values whose axis 0 is the batch.
template <class Real>
struct Array {
  std::vector<std::size_t> lengths;
  Values<Real> values;

  /// Replaces each line along an axis of the shape by the `new_length` values that `map` leaves
  /// at its start.
  template <class Map>
  void map_lines(std::size_t axis, std::size_t new_length, Map map) {
    const std::size_t length = std::exchange(lengths[axis + 1], new_length);
    const std::size_t inner =
        product({lengths.begin() + static_cast<std::ptrdiff_t>(axis) + 2, lengths.end()});
    const std::size_t outer = values.size() / (length * inner);
    Values<Real> result(outer * new_length * inner);
    Values<Real> line;
    for (std::size_t block = 0; block < outer; ++block) {
      for (std::size_t column = 0; column < inner; ++column) {
        line.resize(length);
        const auto* from = &values[block * length * inner + column];
        for (std::size_t i = 0; i < length; ++i) line[i] = from[i * inner];
        map(line);
        auto* to = &result[block * new_length * inner + column];
        for (std::size_t i = 0; i < new_length; ++i) to[i * inner] = line[i];
      }
    }
    values = std::move(result);
  }
};

/// Every DCT and DST is y[k] = 2 sum x[j] trig(pi (j + a) (k + b) / M), where a term on a point
/// of symmetry, j + a = 0 or M, counts half. The shifts a and b are held doubled.
struct Symmetry {
  bool sine;
  std::size_t input_shift;
  std::size_t output_shift;
  /// 2M.
  std::size_t period;

  [[nodiscard]] bool on_mirror(std::size_t index, std::size_t shift) const {
    return (2 * index + shift) % period == 0;
  }
};

Symmetry symmetry_of(Kind kind, std::size_t length) {
  switch (kind) {
    case Kind::dct1:
      return {false, 0, 0, 2 * (length - 1)};
    case Kind::dct2:
      return {false, 1, 0, 2 * length};
    case Kind::dct3:
      return {false, 0, 1, 2 * length};
    case Kind::dst1:
      return {true, 2, 2, 2 * (length + 1)};
    case Kind::dst2:
      return {true, 1, 2, 2 * length};
    case Kind::dst3:
      return {true, 2, 1, 2 * length};
    default:
      return {kind == Kind::dst4, 1, 1, 2 * length};
  }
}

/// The sum is the real or imaginary part of a zero-padded DFT of length 2M between two twiddles.
template <class Real>
void real_to_real_axis(Array<Real>& array, std::size_t axis, const Transform& transform,
                       Direction direction) {
  const std::size_t length = transform.shape[axis];
  Symmetry symmetry = symmetry_of(transform.kind, length);
  if (direction == Direction::inverse) std::swap(symmetry.input_shift, symmetry.output_shift);
  const std::size_t a = symmetry.input_shift;
  const std::size_t b = symmetry.output_shift;
  // The orthonormal variants share the factor 2 of a point of symmetry between both sides.
  const Real share = transform.norm == Norm::ortho ? std::numbers::sqrt2_v<Real> : 1;
  const Roots<Real> roots(4 * symmetry.period);
  Dft<Real> dft(symmetry.period);
  array.map_lines(axis, length, [&](Values<Real>& line) {
    for (std::size_t j = 0; j < length; ++j) {
      line[j] *= roots[2 * j * b] * (symmetry.on_mirror(j, a) ? share : 2);
    }
    line.resize(symmetry.period);
    dft.forward(line);
    for (std::size_t k = 0; k < length; ++k) {
      const auto sum = line[k] * roots[a * (2 * k + b)];
      line[k] = (symmetry.sine ? -sum.imag() : sum.real()) / (symmetry.on_mirror(k, b) ? share : 1);
    }
  });
}

/// Keeps the first `bins` results of each line.
template <class Real>
void complex_axis(Array<Real>& array, std::size_t axis, Direction direction, std::size_t bins) {
  Dft<Real> dft(array.lengths[axis + 1]);
  array.map_lines(axis, bins, [&](Values<Real>& line) {
    direction == Direction::forward ? dft.forward(line) : dft.inverse(line);
  });
}

template <class Real>
void hermitian_to_real_axis(Array<Real>& array, std::size_t axis, std::size_t length) {
  Dft<Real> dft(length);
  array.map_lines(axis, length, [&](Values<Real>& line) {
    line.resize(length);
    for (std::size_t k = length / 2 + 1; k < length; ++k) line[k] = std::conj(line[length - k]);
    line[0].imag(0);
    if (length % 2 == 0) line[length / 2].imag(0);
    dft.inverse(line);
    for (auto& value : line) value.imag(0);
  });
}

template <class Real>
Real scale_of(const Transform& transform, Direction direction) {
  Real round_trip = 1;
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t length = transform.shape[axis];
    round_trip *= static_cast<Real>(
        is_real_to_real(transform.kind) ? symmetry_of(transform.kind, length).period : length);
  }
  const bool forward = direction == Direction::forward;
  const Real scale = forward ? transform.forward_scale : transform.inverse_scale;
  if (transform.norm == Norm::ortho) return scale / std::sqrt(round_trip);
  return transform.norm == (forward ? Norm::forward : Norm::backward) ? scale / round_trip : scale;
}

}  // namespace

template <class Real>
Values<Real> reference(const Transform& transform, Direction direction, Values<Real> input) {
  Array<Real> array{input_side(transform).lengths, std::move(input)};
  const std::vector<std::size_t> result_lengths = output_side(transform).lengths;
  const std::vector<std::size_t> axes = axes_of(transform);
  for (const std::size_t axis : axes) {
    if (is_real_to_real(transform.kind)) {
      real_to_real_axis(array, axis, transform, direction);
    } else if (transform.kind == Kind::complex_to_real && axis == axes.back()) {
      hermitian_to_real_axis(array, axis, transform.shape[axis]);
    } else {
      complex_axis(array, axis, direction, result_lengths[axis + 1]);
    }
  }
  const Real scale = scale_of<Real>(transform, direction);
  for (auto& value : array.values) value *= scale;
  return std::move(array.values);
}

double error_bound(const Transform& transform) {
  double points = 1;
  bool doubled = is_real_to_real(transform.kind);
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t length = transform.shape[axis];
    points *= static_cast<double>(length);
    doubled = doubled || (length > 1 && prime_factors(length).back() > 13);
  }
  const double epsilon = transform.precision == Precision::float32
                             ? std::numeric_limits<float>::epsilon()
                             : std::numeric_limits<double>::epsilon();
  return (doubled ? 1.5 : 0.75) * epsilon * std::sqrt(std::log2(std::max(points, 16.0)));
}

template <class Real>
double relative_error(const Values<Real>& actual, const Values<Real>& expected) {
  Real difference = 0;
  Real size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    difference += std::norm(actual.at(i) - expected[i]);
    size += std::norm(expected[i]);
  }
  if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
  return difference == 0 ? 0 : static_cast<double>(std::sqrt(difference / size));
}

template Values<double> reference(const Transform&, Direction, Values<double>);
template Values<long double> reference(const Transform&, Direction, Values<long double>);
template double relative_error(const Values<double>&, const Values<double>&);
template double relative_error(const Values<long double>&, const Values<long double>&);

}  // namespace fftsmith::verify
