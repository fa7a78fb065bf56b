#include "generator/model/mirror.hpp"

#include <utility>

namespace fftsmith {

Problem mirror(Problem problem) {
  std::swap(problem.in, problem.out);
  for (Dim& axis : problem.axes) {
    std::swap(axis.in, axis.out);
    std::swap(axis.window.in, axis.window.out);
  }
  for (Dim& loop : problem.loops) std::swap(loop.in, loop.out);
  problem.mirrored = !problem.mirrored;
  return problem;
}

}  // namespace fftsmith
