#pragma once

#include "fftsmith/transform.hpp"
#include "tools/verify/dft.hpp"

namespace fftsmith::verify {

/// What a transform should give, computed on the host in `Real`: double or long double.
/// Input and result are packed and row-major with the batch first, whatever the transform's
/// layouts, and real data has imaginary parts of zero. Callbacks are not applied.
template <class Real>
Values<Real> reference(const Transform& transform, Direction direction, Values<Real> input);

/// The greatest relative L2 error that the library may make.
double error_bound(const Transform& transform);

/// |actual - expected| / |expected| in the L2 norm; infinite if `actual` holds a NaN.
template <class Real>
double relative_error(const Values<Real>& actual, const Values<Real>& expected);

}  // namespace fftsmith::verify
