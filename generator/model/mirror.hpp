#pragma once

#include <algorithm>

#include "generator/model/problem.hpp"

// The DFT matrix is symmetric, so an algorithm run backwards with every step transposed computes
// the same transform. Strategies are therefore written one way only, and a mirrored problem is run
// from `out` to `in`. That makes complex-to-real of real-to-complex, and lets a split keep its
// partial results on either side. Kernels meet their sides as ports, and need not know.
namespace fftsmith {

/// The same work, described from the other end.
inline Problem mirror(Problem problem) {
  std::swap(problem.in, problem.out);
  for (Dim& axis : problem.axes) {
    std::swap(axis.in, axis.out);
    std::swap(axis.extent.in, axis.extent.out);
  }
  for (Dim& loop : problem.loops) std::swap(loop.in, loop.out);
  problem.mirrored = !problem.mirrored;
  return problem;
}

/// Puts what was planned for the successive parts of a problem in the order of execution.
template <class Part>
void to_running_order(std::vector<Part>& parts, const Problem& whole) {
  if (whole.mirrored) std::reverse(parts.begin(), parts.end());
}

/// The side that a kernel loads, or the one that it stores.
struct Port {
  Port(const Problem& whole, bool is_stored)
      : problem(whole),
        stores(is_stored),
        is_in(stores == problem.mirrored),
        side(is_in ? problem.in : problem.out) {}

  [[nodiscard]] Pitch pitch(const Dim& dim) const { return is_in ? dim.in : dim.out; }
  [[nodiscard]] Int distance(const Dim& dim) const { return side.distance(pitch(dim)); }
  /// The elements that it holds along an axis.
  [[nodiscard]] Int length(std::size_t axis) const {
    return is_in ? problem.held_in(axis) : problem.held_out(axis);
  }
  /// It holds half of a real signal's spectrum.
  [[nodiscard]] bool is_halved() const { return problem.has_half_spectrum() && !is_in; }

  const Problem& problem;
  bool stores;
  /// It is the problem's `in`, whose order is that of time.
  bool is_in;
  const Side& side;
};

inline Port loaded(const Problem& problem) { return {problem, false}; }
inline Port stored(const Problem& problem) { return {problem, true}; }

}  // namespace fftsmith
