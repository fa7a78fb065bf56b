#include "tools/verify/dft.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace fftsmith::verify {
namespace {

/// Above this, a direct butterfly costs more than a convolution.
constexpr std::size_t largest_radix = 31;

Values<long double> powers(std::size_t order, std::size_t step, std::size_t count) {
  // libc++'s std::numbers have only the digits of a double.
  const long double pi = std::acos(-1.0L);
  Values<long double> table(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto turns = static_cast<long double>(i * step) / static_cast<long double>(order);
    table[i] = std::polar(1.0L, -2 * pi * turns);
  }
  return table;
}

/// Fours, then primes in rising order.
std::vector<std::size_t> radices_of(std::size_t length) {
  std::vector<std::size_t> radices;
  for (; length % 4 == 0; length /= 4) radices.push_back(4);
  for (std::size_t prime = 2; prime <= length / prime; ++prime) {
    for (; length % prime == 0; length /= prime) radices.push_back(prime);
  }
  if (length > 1) radices.push_back(length);
  return radices;
}

/// The least of the form 2^k or 3 2^k that holds a linear convolution of two such lengths.
std::size_t convolution_length(std::size_t length) {
  const std::size_t power = std::bit_ceil(2 * length);
  return power / 4 * 3 >= 2 * length ? power / 4 * 3 : power;
}

template <class Real>
void conjugate(Values<Real>& line) {
  for (auto& value : line) value = std::conj(value);
}

}  // namespace

template <class Real>
Roots<Real>::Roots(std::size_t order)
    : fine_bits_(static_cast<std::size_t>(std::bit_width(order)) / 2),
      fine_(powers(order, 1, std::size_t{1} << fine_bits_)),
      coarse_(powers(order, fine_.size(), (order >> fine_bits_) + 1)) {}

template <class Real>
Dft<Real>::Dft(std::size_t length) : length_(length), radices_(radices_of(length)) {
  if (!radices_.empty() && radices_.back() > largest_radix) {
    prepare_bluestein();
    return;
  }
  const Roots<Real> roots(length);
  roots_.resize(length);
  for (std::size_t i = 0; i < length; ++i) roots_[i] = roots[i];
  work_.resize(length);
}

template <class Real>
void Dft<Real>::forward(Values<Real>& line) {
  if (padded_) return bluestein(line);
  std::size_t done = 1;
  for (const std::size_t radix : radices_) {
    pass(radix, done, line, work_);
    line.swap(work_);
    done *= radix;
  }
}

template <class Real>
void Dft<Real>::inverse(Values<Real>& line) {
  conjugate(line);
  forward(line);
  conjugate(line);
}

/// One self-sorting pass of decimation in frequency; `done` is the product of the earlier radices.
template <class Real>
void Dft<Real>::pass(std::size_t radix, std::size_t done, const Values<Real>& from,
                     Values<Real>& to) const {
  const std::size_t stride = length_ / radix;
  std::array<std::complex<Real>, largest_radix> bins;
  for (std::size_t row = 0; row < stride; row += done) {
    for (std::size_t column = 0; column < done; ++column) {
      butterfly(radix, &from[row + column], stride, bins.data());
      std::complex<Real>* out = &to[row * radix + column];
      out[0] = bins[0];
      for (std::size_t k = 1; k < radix; ++k) out[k * done] = bins[k] * roots_[row * k];
    }
  }
}

template <class Real>
void Dft<Real>::butterfly(std::size_t radix, const std::complex<Real>* in, std::size_t stride,
                          std::complex<Real>* out) const {
  if (radix == 4) {
    const auto even_sum = in[0] + in[2 * stride];
    const auto even_difference = in[0] - in[2 * stride];
    const auto odd_sum = in[stride] + in[3 * stride];
    const auto odd_difference = in[stride] - in[3 * stride];
    const std::complex<Real> turned(odd_difference.imag(), -odd_difference.real());
    out[0] = even_sum + odd_sum;
    out[1] = even_difference + turned;
    out[2] = even_sum - odd_sum;
    out[3] = even_difference - turned;
    return;
  }
  for (std::size_t k = 0; k < radix; ++k) {
    std::complex<Real> sum = in[0];
    std::size_t power = 0;
    for (std::size_t j = 1; j < radix; ++j) {
      power += k * stride;
      if (power >= length_) power -= length_;
      sum += in[j * stride] * roots_[power];
    }
    out[k] = sum;
  }
}

template <class Real>
void Dft<Real>::prepare_bluestein() {
  const std::size_t padded = convolution_length(length_);
  padded_ = std::make_unique<Dft>(padded);
  chirp_.resize(length_);
  filter_spectrum_.resize(padded);
  const Roots<Real> roots(2 * length_);
  std::size_t square = 0;  // i^2 mod 2N, kept exact by adding odd numbers.
  for (std::size_t i = 0; i < length_; ++i) {
    chirp_[i] = roots[square];
    filter_spectrum_[i] = std::conj(chirp_[i]) / static_cast<Real>(padded);
    filter_spectrum_[(padded - i) % padded] = filter_spectrum_[i];
    square = (square + 2 * i + 1) % (2 * length_);
  }
  padded_->forward(filter_spectrum_);
}

template <class Real>
void Dft<Real>::bluestein(Values<Real>& line) {
  work_.assign(filter_spectrum_.size(), {});
  for (std::size_t i = 0; i < length_; ++i) work_[i] = line[i] * chirp_[i];
  padded_->forward(work_);
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] *= filter_spectrum_[i];
  padded_->inverse(work_);
  for (std::size_t i = 0; i < length_; ++i) line[i] = work_[i] * chirp_[i];
}

template class Roots<double>;
template class Roots<long double>;
template class Dft<double>;
template class Dft<long double>;

}  // namespace fftsmith::verify
