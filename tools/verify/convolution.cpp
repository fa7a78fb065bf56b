#include <algorithm>
#include <utility>

#include "tools/verify/array.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::verify {
namespace {

/// How many products are summed into a value of the window, on average.
template <class Real>
Real mean_terms(const Transform& transform, std::size_t axis) {
  const std::size_t taps = filter_of(transform).shape[axis];
  if (filter_of(transform).mode == ConvolutionMode::circular) return static_cast<Real>(taps);
  const Window window = window_of(transform, axis);
  std::size_t terms = 0;
  for (std::size_t k = window.first; k < window.first + window.length; ++k) {
    terms += std::min({k + 1, taps, transform.shape[axis], window.period - k});
  }
  return static_cast<Real>(terms) / static_cast<Real>(window.length);
}

/// An axis of the filter that has length 1 serves every point of the signal's.
template <class Real>
void multiply(Array<Real>& signal, const Array<Real>& filter, bool conjugate) {
  Side spread{signal.lengths, std::vector<std::ptrdiff_t>(signal.lengths.size())};
  std::size_t stride = 1;
  for (std::size_t axis = filter.lengths.size(); axis-- > 0; stride *= filter.lengths[axis]) {
    if (filter.lengths[axis] > 1) spread.strides[axis] = static_cast<std::ptrdiff_t>(stride);
  }
  auto value = signal.values.begin();
  for (const std::size_t place : spread.places(0)) {
    *value++ *= conjugate ? std::conj(filter.values[place]) : filter.values[place];
  }
}

template <class Real>
void keep_window(Array<Real>& array, const Transform& transform, std::size_t axis) {
  const Filter& filter = filter_of(transform);
  const Window window = window_of(transform, axis);
  // A linear correlation begins with the negative lags, which the circular one has at its end.
  const bool wraps = filter.correlate && filter.mode != ConvolutionMode::circular;
  const std::size_t first = (window.first + (wraps ? transform.shape[axis] : 0)) % window.period;
  array.map_lines(axis, window.length, [&](Values<Real>& line) {
    std::ranges::rotate(line, line.begin() + static_cast<std::ptrdiff_t>(first));
  });
}

template <class Real>
Expectation<Real> expect_product(const Transform& transform, Array<Real> signal,
                                 const Array<Real>& spectrum) {
  const bool is_halved =
      transform.kind == Kind::real && halved_axis(transform) < transform.shape.size();
  Transform plain{.shape = transform.shape,
                  .axes = transform.axes,
                  .batch = transform.batch,
                  .kind = is_halved ? Kind::real_to_complex : transform.kind,
                  .inverse_scale = transform.forward_scale,
                  .axis_kinds = transform.axis_kinds};
  const Real noise_energy = signal.mean_square() * spectrum.mean_square() *
                            static_cast<Real>(std::pow(transform.forward_scale, 2)) *
                            static_cast<Real>(signal.values.size());
  signal = {output_side(plain).lengths,
            reference(plain, Direction::forward, std::move(signal.values))};
  multiply(signal, spectrum, filter_of(transform).correlate);
  if (is_halved) plain.kind = Kind::complex_to_real;
  return {reference(plain, Direction::inverse, std::move(signal.values)), noise_energy};
}

}  // namespace

template <class Real>
Expectation<Real> expect_convolution(const Transform& transform, Values<Real> input,
                                     Values<Real> filter_values) {
  Array<Real> signal{input_side(transform).lengths, std::move(input)};
  Array<Real> filter{filter_side(transform).lengths, std::move(filter_values)};
  if (filter_of(transform).mode == ConvolutionMode::spectral)
    return expect_product(transform, std::move(signal), filter);
  Real scale = transform.forward_scale;
  Real noise_power = signal.mean_square() * filter.mean_square() * scale * scale;
  for (const std::size_t axis : axes_of(transform)) {
    const std::size_t period = window_of(transform, axis).period;
    signal.transform(axis, period, Direction::forward);
    filter.transform(axis, period, Direction::forward);
    scale /= static_cast<Real>(period);
    noise_power *= mean_terms<Real>(transform, axis);
  }
  multiply(signal, filter, filter_of(transform).correlate);
  for (const std::size_t axis : axes_of(transform)) {
    signal.transform(axis, signal.lengths[axis + 1], Direction::inverse);
    keep_window(signal, transform, axis);
  }
  for (auto& value : signal.values) {
    if (transform.kind == Kind::real) value.imag(0);
    value *= scale;
  }
  const Real noise_energy = noise_power * static_cast<Real>(signal.values.size());
  return {std::move(signal.values), noise_energy};
}

template Expectation<double> expect_convolution(const Transform&, Values<double>, Values<double>);
template Expectation<long double> expect_convolution(const Transform&, Values<long double>,
                                                     Values<long double>);

}  // namespace fftsmith::verify
