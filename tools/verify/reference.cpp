#include "tools/verify/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "tools/common/arithmetic.hpp"
#include "tools/verify/sides.hpp"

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
  Symmetry symmetry = symmetry_of(kind_along(transform, axis), length);
  if (direction == Direction::inverse) std::swap(symmetry.input_shift, symmetry.output_shift);
  const std::size_t a = symmetry.input_shift;
  const std::size_t b = symmetry.output_shift;
  // The orthonormal variants share the factor 2 of a point of symmetry between both sides.
  const Real share = transform.norm == Norm::ortho ? std::sqrt(Real{2}) : 1;
  const Roots<Real> roots(4 * symmetry.period);
  Dft<Real> dft(symmetry.period);
  const auto transform_reals = [&](Values<Real>& line) {
    for (std::size_t j = 0; j < length; ++j) {
      line[j] *= roots[2 * j * b] * (symmetry.on_mirror(j, a) ? share : 2);
    }
    line.resize(symmetry.period);
    dft.forward(line);
    for (std::size_t k = 0; k < length; ++k) {
      const auto sum = line[k] * roots[a * (2 * k + b)];
      line[k] = (symmetry.sine ? -sum.imag() : sum.real()) / (symmetry.on_mirror(k, b) ? share : 1);
    }
  };
  Values<Real> imaginary;
  array.map_lines(axis, length, [&](Values<Real>& line) {
    imaginary.resize(length);
    for (std::size_t j = 0; j < length; ++j) {
      imaginary[j] = line[j].imag();
      line[j].imag(0);
    }
    transform_reals(line);
    if (!transform.axis_kinds.empty()) transform_reals(imaginary);
    for (std::size_t k = 0; k < length; ++k) line[k].imag(imaginary[k].real());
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
    const Kind kind = kind_along(transform, axis);
    factor *= kind == Kind::complex ? length : symmetry_of(kind, length).period;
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

template <class Real>
Expectation<Real> expect_of_lines(const Transform& transform, Direction direction,
                                  Values<Real> input) {
  Array<Real> array{input_side(transform).lengths, std::move(input)};
  from_input(array, transform);
  const std::size_t halved = halved_axis(transform);
  const bool ends_real = transform.kind == Kind::complex_to_real;
  for (const std::size_t axis : axes_of(transform)) {
    if (kind_along(transform, axis) != Kind::complex) {
      real_to_real_axis(array, axis, transform, direction);
    } else if (!ends_real || axis != halved) {
      array.transform(axis, transform.shape[axis], direction);
    }
  }
  if (ends_real) hermitian_to_real_axis(array, halved, transform.shape[halved]);
  const Real scale = scale_of<Real>(transform, direction);
  for (auto& value : array.values) value *= scale;

  const std::size_t whole = transform.batch * product(lengths_written(transform));
  const Real power = array.mean_square();
  to_output(array, transform);
  const std::size_t sample = std::min(std::max(array.values.size(), least_sample), whole);
  return {std::move(array.values), power * static_cast<Real>(sample)};
}

template <class Real>
Expectation<Real> expect_inverse_stft(const Transform& transform, Values<Real> input) {
  const Transform frames = transform_of_frames(transform);
  Array<Real> array{output_side(frames).lengths,
                    expect_of_lines(frames, Direction::inverse, std::move(input)).values};
  const Real power = array.mean_square();
  std::vector<Real> weights = overlap_and_add(array, transform);
  Real covered = 0;
  for (Real& weight : weights) {
    covered += weight > 0 ? 1 : 0;
    weight = weight == 0 ? 1 : std::pow(weight, Real(stft_of(transform).normalize ? 0.5 : -0.5));
  }
  const Real lines = static_cast<Real>(array.values.size()) / static_cast<Real>(weights.size());
  const auto whole = static_cast<Real>(transform.batch * product(frames.shape));
  const Real sample = std::min(std::max<Real>(lines * covered, least_sample), whole);
  return {std::move(array.values), power * sample, std::move(weights)};
}

}  // namespace

template <class Real>
Expectation<Real> expect_transform(const Transform& transform, Direction direction,
                                   Values<Real> input) {
  if (!transform.stft) return expect_of_lines(transform, direction, std::move(input));
  if (is_inverse_stft(transform)) return expect_inverse_stft(transform, std::move(input));
  Array<Real> signal{input_side(transform).lengths, std::move(input)};
  cut_into_frames(signal, transform);
  return expect_of_lines(transform_of_frames(transform), direction, std::move(signal.values));
}

double gain(const Transform& transform, Direction direction) {
  if (!transform.filter) {
    const Transform lines = transform.stft ? transform_of_frames(transform) : transform;
    return std::sqrt(round_trip_of(lines)) * scale_of<double>(lines, direction);
  }
  if (transform.filter->mode == ConvolutionMode::spectral) return transform.forward_scale;
  std::size_t terms = 1;
  for (const std::size_t axis : axes_of(transform)) {
    terms *= std::min(transform.shape[axis], transform.filter->shape[axis]);
  }
  return std::sqrt(terms) * transform.forward_scale;
}

double error_bound(const Transform& transform) {
  double points = 1;
  bool doubled = false;
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t length = transform.filter ? window_of(transform, axis).period
                               : transform.stft ? transform.stft->length
                                                : transform.shape[axis];
    points *= static_cast<double>(length);
    // A linear convolution may be padded to any length, so none has to meet a large prime.
    const bool is_exact = !transform.filter || transform.filter->mode >= ConvolutionMode::circular;
    doubled = doubled || kind_along(transform, axis) != Kind::complex ||
              (is_exact && !tools::is_smooth(length));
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
