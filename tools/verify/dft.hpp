#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <vector>

namespace fftsmith::verify {

template <class Real>
using Values = std::vector<std::complex<Real>>;

/// The powers of exp(-2 pi i / order), from two tables of about sqrt(order) entries.
template <class Real>
class Roots {
 public:
  explicit Roots(std::size_t order);
  /// `power` must be below the order.
  [[nodiscard]] std::complex<Real> operator[](std::size_t power) const {
    return std::complex<Real>(coarse_[power >> fine_bits_] * fine_[power & (fine_.size() - 1)]);
  }

 private:
  std::size_t fine_bits_;
  Values<long double> fine_;
  Values<long double> coarse_;
};

/// The unscaled forward DFT of one length, on the host. It shares nothing with the generator, so
/// that the two cannot share a mistake. `Real` is double or long double.
template <class Real>
class Dft {
 public:
  explicit Dft(std::size_t length);
  void forward(Values<Real>& line);
  void inverse(Values<Real>& line);

 private:
  void prepare_bluestein();
  void bluestein(Values<Real>& line);
  void pass(std::size_t radix, std::size_t done, const Values<Real>& from, Values<Real>& to) const;
  void butterfly(std::size_t radix, const std::complex<Real>* in, std::size_t stride,
                 std::complex<Real>* out) const;

  std::size_t length_;
  std::vector<std::size_t> radices_;
  Values<Real> roots_;
  Values<Real> work_;
  // For a length with a large prime factor.
  std::unique_ptr<Dft> padded_;
  Values<Real> chirp_;
  Values<Real> filter_spectrum_;
};

}  // namespace fftsmith::verify
