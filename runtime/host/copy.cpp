#include "runtime/host/copy.hpp"

#include <algorithm>

#include "runtime/stages/runs.hpp"

namespace fftsmith::host {
namespace {

/// Less than this is copied before another thread has woken.
constexpr std::size_t least_share_bytes = std::size_t{1} << 20;
/// Several for each thread, so that none is waited for that woke late or lost its core.
constexpr std::size_t most_shares = 64;

}  // namespace

std::size_t most_threads() {
  static const std::size_t count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  return count;
}

void copy(ThreadPool& threads, const Shape& shape, const std::byte* from, const Strided& source,
          std::byte* to, const Strided& target) {
  stages::Dims order = target.fastest_first();
  std::ranges::reverse(order);
  const stages::Runs runs(shape, order, source.strides, target.strides, target.element_bytes);
  const std::size_t bytes = runs.bytes();
  const std::size_t shares = std::clamp<std::size_t>(bytes / least_share_bytes, 1, most_shares);
  threads.run(shares, [&](std::size_t share) {
    runs.copy(from, to, bytes * share / shares, bytes * (share + 1) / shares);
  });
}

}  // namespace fftsmith::host
