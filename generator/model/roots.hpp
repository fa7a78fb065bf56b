#pragma once

#include <vector>

#include "generator/model/exact.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

/// exp(-2 pi i k / n). Exactly symmetric under quarter turns and reflection.
ExactComplex unit_root(Int k, Int n);

/// All n-th roots of unity from two tables of about sqrt(n) entries, for filling large tables.
template <class Real>
class UnitRoots {
 public:
  explicit UnitRoots(Int n);
  /// exp(-2 pi i k / n) for k in [0, n).
  Complex<Real> operator()(Int k) const {
    return coarse_[as_size(k / step_)] * fine_[as_size(k % step_)];
  }

 private:
  Int step_;
  std::vector<Complex<Real>> fine_;
  std::vector<Complex<Real>> coarse_;
};

/// The forward DFT on the host, for the spectra of fixed filters. The length's primes must be
/// small.
template <class Real>
std::vector<Complex<Real>> host_dft(std::vector<Complex<Real>> values);

}  // namespace fftsmith
