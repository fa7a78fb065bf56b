#include "generator/model/roots.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace fftsmith {
namespace {

// std::complex's own product checks for infinities, at many times the cost.
template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The cosine and sine of the fraction k / n of a right angle.
ExactComplex in_quadrant(Int k, Int n) {
  if (2 * k == n) return {std::sqrt(0.5L), std::sqrt(0.5L)};
  if (2 * k > n) {
    const ExactComplex reflected = in_quadrant(n - k, n);
    return {reflected.imag(), reflected.real()};
  }
  const Int common = std::gcd(k, n);
  k /= common;
  n /= common;
  const Exact angle = std::numbers::pi_v<Exact> / 2 * static_cast<Exact>(k) / static_cast<Exact>(n);
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

ExactComplex unit_root(Int k, Int n) {
  const Int quarters = 4 * ((k % n + n) % n);
  ExactComplex root = std::conj(in_quadrant(quarters % n, n));
  for (Int turn = 0; turn < quarters / n; ++turn) root = {root.imag(), -root.real()};
  return root;
}

UnitRoots::UnitRoots(Int n) : step_(static_cast<Int>(std::sqrt(as_real(n))) + 1) {
  for (Int k = 0; k < step_; ++k) {
    fine_.push_back(unit_root(k, n));
    coarse_.push_back(unit_root(k * step_, n));
  }
}

ExactComplex UnitRoots::operator()(Int k) const {
  return times(coarse_[as_size(k / step_)], fine_[as_size(k % step_)]);
}

template <class Real>
std::vector<std::complex<Real>> host_dft(std::vector<std::complex<Real>> values) {
  using Complex = std::complex<Real>;
  const Int n = std::ssize(values);
  const UnitRoots roots(n);
  std::vector<Complex> next(values.size());
  std::vector<Complex> weights;
  // Stockham passes: `values` holds `done` frequencies of each of n / done subsequences.
  Int done = 1;
  for (const Int radix : prime_factors(n)) {
    const Int rest = n / done / radix;
    weights.resize(as_size(radix));
    for (Int k = 0; k < done * radix; ++k) {
      for (Int r = 1; r < radix; ++r) weights[as_size(r)] = Complex(roots(k * r * rest % n));
      const Complex* from = &values[as_size(k % done * radix * rest)];
      for (Int j = 0; j < rest; ++j) {
        Complex sum = from[j];
        for (Int r = 1; r < radix; ++r) sum += times(from[r * rest + j], weights[as_size(r)]);
        next[as_size(k * rest + j)] = sum;
      }
    }
    values.swap(next);
    done *= radix;
  }
  return values;
}

template std::vector<std::complex<double>> host_dft(std::vector<std::complex<double>>);
template std::vector<ExactComplex> host_dft(std::vector<ExactComplex>);

}  // namespace fftsmith
