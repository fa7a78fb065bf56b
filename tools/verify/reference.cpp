#include "tools/verify/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "tools/common/arithmetic.hpp"
#include "tools/verify/array.hpp"

namespace fftsmith::verify {
namespace {

/// The error of fewer values than this is too much a matter of chance to hold to the bound.
constexpr std::size_t least_sample = 16;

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
  if (kind == Kind::dct1) return {false, 0, 0, 2 * (length - 1)};
  if (kind == Kind::dct2) return {false, 1, 0, 2 * length};
  if (kind == Kind::dct3) return {false, 0, 1, 2 * length};
  if (kind == Kind::dst1) return {true, 2, 2, 2 * (length + 1)};
  if (kind == Kind::dst2) return {true, 1, 2, 2 * length};
  if (kind == Kind::dst3) return {true, 2, 1, 2 * length};
  return {kind == Kind::dst4, 1, 1, 2 * length};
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

/// The factor that a transform and its inverse give together, unscaled.
std::size_t round_trip_of(const Transform& transform) {
  std::size_t factor = 1;
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t length = transform.shape[axis];
    factor *= is_real_to_real(transform.kind) ? symmetry_of(transform.kind, length).period : length;
  }
  return factor;
}

template <class Real>
Real scale_of(const Transform& transform, Direction direction) {
  const auto round_trip = static_cast<Real>(round_trip_of(transform));
  const bool forward = direction == Direction::forward;
  const Real scale = forward ? transform.forward_scale : transform.inverse_scale;
  if (transform.norm == Norm::ortho) return scale / std::sqrt(round_trip);
  return transform.norm == (forward ? Norm::forward : Norm::backward) ? scale / round_trip : scale;
}

}  // namespace

template <class Real>
Expectation<Real> expect_transform(const Transform& transform, Direction direction,
                                   Values<Real> input) {
  Array<Real> array{input_side(transform).lengths, std::move(input)};
  array.resize(lengths_read(transform));
  const std::vector<std::size_t> axes = axes_of(transform);
  for (const std::size_t axis : axes) {
    if (is_real_to_real(transform.kind)) {
      real_to_real_axis(array, axis, transform, direction);
    } else if (transform.kind == Kind::complex_to_real && axis == axes.back()) {
      hermitian_to_real_axis(array, axis, transform.shape[axis]);
    } else {
      array.transform(axis, transform.shape[axis], direction);
    }
  }
  const Real scale = scale_of<Real>(transform, direction);
  for (auto& value : array.values) value *= scale;
  array.resize(lengths_written(transform));

  const std::size_t whole = array.values.size();
  const Real power = array.mean_square();
  const std::vector<std::size_t> kept = output_side(transform).lengths;
  array.resize({kept.begin() + 1, kept.end()});
  const std::size_t sample = std::min(std::max(array.values.size(), least_sample), whole);
  return {std::move(array.values), power * static_cast<Real>(sample)};
}

double gain(const Transform& transform, Direction direction) {
  if (!transform.filter) {
    return std::sqrt(round_trip_of(transform)) * scale_of<double>(transform, direction);
  }
  std::size_t terms = 1;
  for (const std::size_t axis : axes_of(transform)) {
    terms *= std::min(transform.shape[axis], transform.filter->shape[axis]);
  }
  return std::sqrt(terms) * transform.forward_scale;
}

double error_bound(const Transform& transform) {
  double points = 1;
  bool doubled = is_real_to_real(transform.kind);
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t length =
        transform.filter ? window_of(transform, axis).period : transform.shape[axis];
    points *= static_cast<double>(length);
    // A linear convolution may be padded to any length, so none has to meet a large prime.
    const bool is_exact = !transform.filter || transform.filter->mode == ConvolutionMode::circular;
    doubled = doubled || (is_exact && !tools::is_smooth(length));
  }
  return (doubled ? 1.5 : 0.75) * epsilon_of(transform.precision) *
         std::sqrt(std::log2(std::max(points, 16.0)));
}

template <class Real>
double relative_error(const Values<Real>& actual, const Values<Real>& expected, Real least_energy) {
  Real difference = 0;
  Real size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    difference += std::norm(actual.at(i) - expected[i]);
    size += std::norm(expected[i]);
  }
  if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
  return difference == 0
             ? 0
             : static_cast<double>(std::sqrt(difference / std::max(size, least_energy)));
}

template Expectation<double> expect_transform(const Transform&, Direction, Values<double>);
template Expectation<long double> expect_transform(const Transform&, Direction,
                                                   Values<long double>);
template double relative_error(const Values<double>&, const Values<double>&, double);
template double relative_error(const Values<long double>&, const Values<long double>&, long double);

}  // namespace fftsmith::verify
