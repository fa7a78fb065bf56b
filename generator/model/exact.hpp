#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <type_traits>

namespace fftsmith {

/// A number of about 100 bits, as the sum of two doubles. Constants and tables are rounded from it
/// once. It is no `long double`, which on some hosts is only a double.
class Exact {
 public:
  constexpr Exact() = default;
  /// An integer must be below 2^53.
  template <class Number>
  requires std::is_arithmetic_v<Number>
  constexpr Exact(Number value) : high_(static_cast<double>(value)) {}
  /// `low` is at most half a unit in the last place of `high`.
  constexpr Exact(double high, double low) : high_(high), low_(low) {}

  constexpr explicit operator double() const { return high_; }
  constexpr explicit operator float() const { return static_cast<float>(high_); }
  friend auto operator<=>(const Exact&, const Exact&) = default;

  constexpr Exact operator-() const { return {-high_, -low_}; }
  friend Exact operator+(Exact a, Exact b) {
    const double sum = a.high_ + b.high_;
    const double from_b = sum - a.high_;
    return normalised(sum, (a.high_ - (sum - from_b)) + (b.high_ - from_b) + (a.low_ + b.low_));
  }
  friend Exact operator-(Exact a, Exact b) { return a + -b; }
  friend Exact operator*(Exact a, Exact b) {
    const double product = a.high_ * b.high_;
    if (std::isinf(product)) return product;
    return normalised(
        product, remainder_of(a.high_, b.high_, product) + (a.high_ * b.low_ + a.low_ * b.high_));
  }
  friend Exact operator/(Exact a, Exact b) {
    const double quotient = a.high_ / b.high_;
    if (std::isinf(quotient)) return quotient;
    return normalised(quotient, (a - b * quotient).high_ / b.high_);
  }

  friend Exact abs(Exact a) { return a.high_ < 0 ? -a : a; }
  /// Of a positive number.
  friend Exact sqrt(Exact a) {
    const double root = std::sqrt(a.high_);
    return normalised(root, (a - Exact(root) * root).high_ / (2 * root));
  }

 private:
  /// What rounding took from the product of a and b.
  static double remainder_of(double a, double b, double product) {
#ifdef __MINGW32__
    // Its fma() is inexact. This is Dekker's product, with halves by a mask, which cannot overflow.
    const auto upper_half = [](double value) {
      return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 27 << 27);
    };
    const double a1 = upper_half(a);
    const double b1 = upper_half(b);
    return a1 * b1 - product + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1);
#else
    return std::fma(a, b, -product);
#endif
  }
  static Exact normalised(double large, double small) {
    const double sum = large + small;
    return {sum, small - (sum - large)};
  }

  double high_ = 0;
  double low_ = 0;
};

constexpr Exact root_two{0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54};

/// std::complex is only for the built-in types, and its product checks for infinities at many times
/// the cost.
template <class Real>
struct Complex {
  Real real{};
  Real imag{};

  bool operator==(const Complex&) const = default;
  Complex operator+(Complex other) const { return {real + other.real, imag + other.imag}; }
  Complex operator-(Complex other) const { return {real - other.real, imag - other.imag}; }
  Complex operator*(Complex other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
  Complex& operator*=(Complex other) { return *this = *this * other; }
  Complex operator*(Real factor) const { return {real * factor, imag * factor}; }
  [[nodiscard]] Complex times_i() const { return {-imag, real}; }
  [[nodiscard]] Complex conjugate() const { return {real, -imag}; }
  template <class Other>
  explicit operator Complex<Other>() const {
    return {static_cast<Other>(real), static_cast<Other>(imag)};
  }
};

using ExactComplex = Complex<Exact>;

}  // namespace fftsmith
