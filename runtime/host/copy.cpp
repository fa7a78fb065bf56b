#include "runtime/host/copy.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace fftsmith::host {
namespace {

/// Less than this is copied before another thread has woken.
constexpr std::size_t least_share_bytes = std::size_t{1} << 20;
/// Several for each thread, so that none is waited for that woke late or lost its core.
constexpr std::size_t most_shares = 64;
/// Loops of length 1 are dropped, and a transform has at most 2^44 elements.
constexpr std::size_t most_loops = 44;

/// Its strides count bytes.
struct Loop {
  std::ptrdiff_t length;
  std::ptrdiff_t from_stride;
  std::ptrdiff_t to_stride;
};

/// A copy as runs of bytes that are contiguous on both sides, and loops over them, fastest first.
class Runs {
 public:
  Runs(const Shape& shape, const Strided& source, const Strided& target)
      : run_bytes_(target.element_bytes), bytes_(run_bytes_) {
    for (const std::size_t dim : target.fastest_first()) {
      const Loop loop{static_cast<std::ptrdiff_t>(shape[dim]), source.byte_stride(dim),
                      target.byte_stride(dim)};
      const auto run = static_cast<std::ptrdiff_t>(run_bytes_);
      if (loops_.empty() && loop.from_stride == run && loop.to_stride == run) {
        run_bytes_ *= shape[dim];
      } else if (loop.length > 1) {
        loops_.push_back(loop);
      }
      bytes_ *= shape[dim];
    }
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// The bytes from `begin` to `end`, counted through the runs.
  void copy(const std::byte* from, std::byte* to, std::size_t begin, std::size_t end) const {
    std::array<std::ptrdiff_t, most_loops> position{};
    const auto step = [&](std::size_t loop, std::ptrdiff_t steps) {
      position[loop] += steps;
      from += steps * loops_[loop].from_stride;
      to += steps * loops_[loop].to_stride;
    };
    auto run = static_cast<std::ptrdiff_t>(begin / run_bytes_);
    for (std::size_t loop = 0; loop < loops_.size(); run /= loops_[loop++].length)
      step(loop, run % loops_[loop].length);

    for (std::size_t skipped = begin % run_bytes_;; skipped = 0) {
      const std::size_t count = std::min(run_bytes_ - skipped, end - begin);
      std::memcpy(to + skipped, from + skipped, count);
      begin += count;
      if (begin == end) return;
      std::size_t loop = 0;
      for (; position[loop] + 1 == loops_[loop].length; ++loop) step(loop, -position[loop]);
      step(loop, 1);
    }
  }

 private:
  std::size_t run_bytes_;
  std::size_t bytes_;
  std::vector<Loop> loops_;
};

}  // namespace

std::size_t most_threads() {
  static const std::size_t count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  return count;
}

void copy(ThreadPool& threads, const Shape& shape, const std::byte* from, const Strided& source,
          std::byte* to, const Strided& target) {
  const Runs runs(shape, source, target);
  const std::size_t bytes = runs.bytes();
  const std::size_t shares = std::clamp<std::size_t>(bytes / least_share_bytes, 1, most_shares);
  threads.run(shares, [&](std::size_t share) {
    runs.copy(from, to, bytes * share / shares, bytes * (share + 1) / shares);
  });
}

}  // namespace fftsmith::host
