#pragma once

#include <complex>
#include <vector>

#include "generator/model/numbers.hpp"

namespace fftsmith {

/// The host's highest precision. Constants are rounded from it once.
using Exact = long double;
using ExactComplex = std::complex<Exact>;

/// exp(-2 pi i k / n). Exactly symmetric under quarter turns and reflection.
ExactComplex unit_root(Int k, Int n);

/// All n-th roots of unity from two tables of about sqrt(n) entries, for filling large tables.
class UnitRoots {
 public:
  explicit UnitRoots(Int n);
  /// exp(-2 pi i k / n) for k in [0, n).
  ExactComplex operator()(Int k) const;

 private:
  Int step_;
  std::vector<ExactComplex> fine_;
  std::vector<ExactComplex> coarse_;
};

/// The forward DFT on the host, for the spectra of fixed filters. The length's primes must be
/// small.
template <class Real>
std::vector<std::complex<Real>> host_dft(std::vector<std::complex<Real>> values);

}  // namespace fftsmith
