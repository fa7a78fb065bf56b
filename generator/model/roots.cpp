#include "generator/model/roots.hpp"

#include <array>
#include <bit>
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

/// The first `count` powers. The errors of even 2^23 products stay far below a double's.
template <class Real>
std::vector<Complex<Real>> powers_of(ExactComplex root, Int count) {
  std::vector<Complex<Real>> powers;
  powers.reserve(as_size(count));
  for (ExactComplex power{1}; std::ssize(powers) < count; power = power * root)
    powers.emplace_back(power);
  return powers;
}

}  // namespace

ExactComplex unit_root(Int k, Int n) {
  const Int quarters = 4 * ((k % n + n) % n);
  ExactComplex root = in_quadrant(quarters % n, n).conjugate();
  for (Int turn = 0; turn < quarters / n; ++turn) root = {root.imag, -root.real};
  return root;
}

template <class Real>
UnitRoots<Real>::UnitRoots(Int n) : fine_bits_(static_cast<int>(std::bit_width(as_size(n)) / 2)) {
  const Int step = Int{1} << fine_bits_;
  fine_ = powers_of<Real>(unit_root(1, n), step);
  coarse_ = powers_of<Real>(unit_root(step, n), ceil_div(n, step));
}

template class UnitRoots<double>;
template class UnitRoots<Exact>;

}  // namespace fftsmith
