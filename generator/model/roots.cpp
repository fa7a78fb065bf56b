#include "generator/model/roots.hpp"

#include <array>
#include <numeric>

namespace fftsmith {
namespace {

constexpr Exact right_angle{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// The cosine and sine of an angle of at most pi / 4, by Taylor's series to 2^-96.
ExactComplex of_small_angle(Exact angle) {
  static const auto reciprocal_factorials = [] {
    std::array<Exact, 26> all{1};
    for (std::size_t n = 1; n < all.size(); ++n) all[n] = all[n - 1] / n;
    return all;
  }();
  const Exact square = angle * angle;
  ExactComplex sums;
  for (std::size_t n = reciprocal_factorials.size(); n > 0; n -= 2) {
    sums = {reciprocal_factorials[n - 2] - square * sums.real,
            reciprocal_factorials[n - 1] - square * sums.imag};
  }
  return {sums.real, sums.imag * angle};
}

/// The cosine and sine of the fraction k / n of a right angle.
ExactComplex in_quadrant(Int k, Int n) {
  if (2 * k == n) return {sqrt(Exact(0.5)), sqrt(Exact(0.5))};
  if (2 * k > n) {
    const ExactComplex reflected = in_quadrant(n - k, n);
    return {reflected.imag, reflected.real};
  }
  const Int common = std::gcd(k, n);
  return of_small_angle(right_angle * (k / common) / (n / common));
}

}  // namespace

ExactComplex unit_root(Int k, Int n) {
  const Int quarters = 4 * ((k % n + n) % n);
  ExactComplex root = in_quadrant(quarters % n, n).conjugate();
  for (Int turn = 0; turn < quarters / n; ++turn) root = {root.imag, -root.real};
  return root;
}

template <class Real>
UnitRoots<Real>::UnitRoots(Int n) : step_(static_cast<Int>(std::sqrt(as_real(n))) + 1) {
  const ExactComplex fine_step = unit_root(1, n);
  const ExactComplex coarse_step = unit_root(step_, n);
  // The errors of even 2^23 products stay far below a double's.
  for (ExactComplex fine{1}, coarse{1}; std::ssize(fine_) < step_;
       fine = fine * fine_step, coarse = coarse * coarse_step) {
    fine_.emplace_back(fine);
    coarse_.emplace_back(coarse);
  }
}

template <class Real>
std::vector<Complex<Real>> host_dft(std::vector<Complex<Real>> values) {
  const Int n = std::ssize(values);
  const UnitRoots<Real> roots(n);
  std::vector<Complex<Real>> next(values.size());
  std::vector<Complex<Real>> weights;
  // Stockham passes: `values` holds `done` frequencies of each of n / done subsequences.
  Int done = 1;
  for (const Int radix : prime_factors(n)) {
    const Int rest = n / done / radix;
    weights.resize(as_size(radix));
    for (Int k = 0; k < (radix == 2 ? done : done * radix); ++k) {
      for (Int r = 1; r < radix; ++r) weights[as_size(r)] = roots(k * r * rest % n);
      const Complex<Real>* from = &values[as_size(k % done * radix * rest)];
      for (Int j = 0; j < rest; ++j) {
        Complex<Real> others = from[rest + j] * weights[1];
        for (Int r = 2; r < radix; ++r) others = others + from[r * rest + j] * weights[as_size(r)];
        next[as_size(k * rest + j)] = from[j] + others;
        if (radix == 2) next[as_size(k * rest + j + n / 2)] = from[j] - others;
      }
    }
    values.swap(next);
    done *= radix;
  }
  return values;
}

template class UnitRoots<double>;
template class UnitRoots<Exact>;
template std::vector<Complex<double>> host_dft(std::vector<Complex<double>>);
template std::vector<ExactComplex> host_dft(std::vector<ExactComplex>);

}  // namespace fftsmith
