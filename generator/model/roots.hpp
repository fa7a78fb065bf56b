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
    return coarse_[as_size(k) >> fine_bits_] * fine_[as_size(k) & (fine_.size() - 1)];
  }

 private:
  int fine_bits_;
  std::vector<Complex<Real>> fine_;
  std::vector<Complex<Real>> coarse_;
};

}  // namespace fftsmith
