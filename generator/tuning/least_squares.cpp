#include "generator/tuning/least_squares.hpp"

#include <numeric>

namespace fftsmith {
namespace {

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Gauss-Jordan elimination of a positive definite matrix, whose rows end in the right side.
Vector solved(std::vector<Vector> rows) {
  for (std::size_t pivot = 0; pivot < rows.size(); ++pivot) {
    for (Vector& row : rows) {
      if (&row == &rows[pivot]) continue;
      const double factor = row[pivot] / rows[pivot][pivot];
      for (std::size_t i = pivot; i < row.size(); ++i) row[i] -= factor * rows[pivot][i];
    }
  }
  Vector solution(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) solution[i] = rows[i].back() / rows[i][i];
  return solution;
}

}  // namespace

Vector least_squares(const std::function<Vector(const Vector&)>& residuals, Vector start) {
  constexpr double step = 0.02;
  constexpr int most_rounds = 30;
  Vector here = residuals(start);
  double damping = 0.01;
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Vector> slopes;
    for (std::size_t k = 0; k < start.size(); ++k) {
      Vector moved = start;
      moved[k] += step;
      Vector& slope = slopes.emplace_back(residuals(moved));
      for (std::size_t i = 0; i < slope.size(); ++i) slope[i] = (slope[i] - here[i]) / step;
    }
    std::vector<Vector> normal(start.size());
    for (std::size_t k = 0; k < start.size(); ++k) {
      for (const Vector& slope : slopes) normal[k].push_back(dot(slopes[k], slope));
      normal[k].push_back(-dot(slopes[k], here));
    }

    const double before = dot(here, here);
    while (damping < 1e4 && dot(here, here) >= before) {
      std::vector<Vector> damped = normal;
      for (std::size_t k = 0; k < start.size(); ++k) damped[k][k] += damping;
      damping *= 4;
      Vector next = solved(std::move(damped));
      for (std::size_t k = 0; k < start.size(); ++k) next[k] += start[k];
      if (Vector there = residuals(next); dot(there, there) < before) {
        start = std::move(next);
        here = std::move(there);
      }
    }
    if (dot(here, here) > 0.999 * before) break;
    damping /= 16;
  }
  return start;
}

}  // namespace fftsmith
