#include "runtime/stages/runs.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace fftsmith::stages {

Runs::Runs(const Shape& shape, const Dims& order, const Strides& source, const Strides& target,
           std::size_t element_bytes)
    : run_bytes(element_bytes) {
  const auto unit = static_cast<std::ptrdiff_t>(element_bytes);
  for (const std::size_t dim : Dims(order.rbegin(), order.rend())) {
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

void Runs::copy(const std::byte* from, std::byte* to, std::size_t begin, std::size_t end) const {
  // Loops of length 1 are dropped, and a transform has at most 2^44 elements.
  std::array<std::ptrdiff_t, 44> position{};
  const auto length = [&](std::size_t loop) {
    return static_cast<std::ptrdiff_t>(loops[loop].count);
  };
  const auto step = [&](std::size_t loop, std::ptrdiff_t steps) {
    position[loop] += steps;
    from += steps * loops[loop].source_stride;
    to += steps * loops[loop].target_stride;
  };
  auto run = static_cast<std::ptrdiff_t>(begin / run_bytes);
  for (std::size_t loop = 0; loop < loops.size(); run /= length(loop++))
    step(loop, run % length(loop));

  for (std::size_t skipped = begin % run_bytes;; skipped = 0) {
    const std::size_t count = std::min(run_bytes - skipped, end - begin);
    std::memcpy(to + skipped, from + skipped, count);
    begin += count;
    if (begin == end) return;
    std::size_t loop = 0;
    for (; position[loop] + 1 == length(loop); ++loop) step(loop, -position[loop]);
    step(loop, 1);
  }
}

}  // namespace fftsmith::stages
