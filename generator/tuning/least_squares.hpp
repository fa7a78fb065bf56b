#pragma once

#include <functional>
#include <vector>

namespace fftsmith {

using Vector = std::vector<double>;

/// The point near `start` where the residuals have the least sum of squares, by Levenberg and
/// Marquardt. Slopes are taken over a step of about 0.02, which smooths over small kinks.
Vector least_squares(const std::function<Vector(const Vector&)>& residuals, Vector start);

}  // namespace fftsmith
