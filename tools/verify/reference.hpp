#pragma once

#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {

// What a transform should give, computed on the host in `Real`: double or long double.
// Values are packed and row-major with the batch first, whatever the layouts' strides and types,
// and real data has imaginary parts of zero. Callbacks are not applied, and neither is a quantity.

template <class Real>
struct Expectation {
  Values<Real> values{};
  /// A few values cut from a result may be small by chance, while their error is that of the whole.
  /// The error is relative to the root of this sum of squares, if the values' own is less.
  Real least_energy = 0;
  /// An inverse STFT divides a sample and its error alike, and by very different numbers. These,
  /// one for each sample of a line, weigh them evenly again.
  std::vector<Real> weights{};
};

template <class Real>
Expectation<Real> expect_transform(const Transform& transform, Direction direction,
                                   Values<Real> input);

template <class Real>
Expectation<Real> expect_convolution(const Transform& transform, Values<Real> input,
                                     Values<Real> filter);

template <class Real>
Values<Real> reference(const Transform& transform, Direction direction, Values<Real> input) {
  return expect_transform(transform, direction, std::move(input)).values;
}

/// The factor by which a transform multiplies white noise: exact for a complex DFT, else rough.
double gain(const Transform& transform, Direction direction);

/// The greatest relative L2 error that the library may make.
double error_bound(const Transform& transform);

/// |actual - expected| / |expected| in the L2 norm; infinite if `actual` holds a NaN.
template <class Real>
double relative_error(const Values<Real>& actual, const Values<Real>& expected,
                      Real least_energy = 0);

}  // namespace fftsmith::verify
