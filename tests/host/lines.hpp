#pragma once

// Lines of complex values, and their DFT by its definition.

#include <algorithm>
#include <complex>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace fftsmith::test {

using Complex = std::complex<float>;
using Lines = std::vector<Complex>;

inline Lines random_lines(std::size_t size) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<float> part(-1, 1);
  Lines values(size);
  for (Complex& value : values) value = {part(generator), part(generator)};
  return values;
}

inline Lines dft_of(std::span<const Complex> lines, std::size_t length) {
  Lines roots(length);
  for (std::size_t k = 0; k < length; ++k)
    roots[k] = std::polar(1.0, -2 * std::numbers::pi * double(k) / double(length));
  Lines spectra(lines.size());
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::size_t k = at % length;
    for (std::size_t n = 0; n < length; ++n)
      spectra[at] += lines[at - k + n] * roots[n * k % length];
  }
  return spectra;
}

/// Of any two ranges, for values near 1.
bool are_close(const auto& actual, const auto& expected, double tolerance = 1e-4) {
  return std::ranges::equal(actual, expected,
                            [&](auto a, auto b) { return std::abs(a - b) <= tolerance; });
}

/// Enough lines of 8 for many pieces, and a short last one.
inline constexpr std::size_t batch = 1001;
inline const Lines signal = random_lines(8 * batch);

}  // namespace fftsmith::test
