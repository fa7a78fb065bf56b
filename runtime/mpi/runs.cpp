#include "runtime/mpi/runs.hpp"

#include <utility>

namespace fftsmith::mpi {

Runs::Runs(const stages::Shape& shape, const stages::Dims& order, const stages::Strides& source,
           const stages::Strides& target, std::size_t element_bytes)
    : run_bytes(element_bytes) {
  const auto unit = static_cast<std::ptrdiff_t>(element_bytes);
  for (const std::size_t dim : stages::Dims(order.rbegin(), order.rend())) {
    const Loop loop{shape[dim], source[dim] * unit, target[dim] * unit};
    const auto run = static_cast<std::ptrdiff_t>(run_bytes);
    if (loops.empty() && loop.source_stride == run && loop.target_stride == run) {
      run_bytes *= loop.count;
    } else if (loop.count > 1) {
      loops.push_back(loop);
    }
  }
}

std::size_t Runs::bytes() const {
  std::size_t bytes = run_bytes;
  for (const Loop& loop : loops) bytes *= loop.count;
  return bytes;
}

Runs Runs::reversed() const {
  Runs back = *this;
  for (Loop& loop : back.loops) std::swap(loop.source_stride, loop.target_stride);
  return back;
}

}  // namespace fftsmith::mpi
