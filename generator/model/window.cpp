#include "fftsmith/window.hpp"

#include <cmath>
#include <numbers>

#include "generator/model/fail.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {
namespace {

/// Of cos(k x), for x from -pi to pi.
std::vector<double> coefficients_of(WindowKind kind) {
  if (kind == WindowKind::hann) return {0.5, 0.5};
  if (kind == WindowKind::hamming) return {0.54, 0.46};
  if (kind == WindowKind::blackman) return {0.42, 0.5, 0.08};
  if (kind == WindowKind::blackman_harris) return {0.35875, 0.48829, 0.14128, 0.01168};
  if (kind == WindowKind::flat_top)
    return {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368};
  return {1};
}

}  // namespace

std::vector<double> window(WindowKind kind, std::size_t length, bool periodic) {
  check_enumerator(kind, WindowKind::bartlett, ErrorCode::invalid_argument, "WindowKind");
  if (length > as_size(max_elements))
    fail(ErrorCode::invalid_argument, "a window of {} is longer than any transform", length);
  std::vector<double> weights(length, 1);
  const std::vector<double> coefficients = coefficients_of(kind);
  const double span = static_cast<double>(length) - (periodic ? 0 : 1);
  for (std::size_t n = 0; n < length && length > 1; ++n) {
    const double from_middle = std::abs(2 * static_cast<double>(n) - span) / span;
    double sum = 0;
    for (std::size_t k = 0; k < coefficients.size(); ++k)
      sum += coefficients[k] * std::cos(std::numbers::pi * static_cast<double>(k) * from_middle);
    weights[n] = kind == WindowKind::bartlett ? 1 - from_middle : sum;
  }
  return weights;
}

}  // namespace fftsmith
