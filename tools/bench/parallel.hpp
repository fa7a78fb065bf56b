#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace fftsmith::bench {

/// Fewer do not repay starting it.
inline constexpr std::size_t least_values_for_a_thread = std::size_t{1} << 15;

/// Calls `work(first, end)` for a range of `count` items on each core. An item is about `weight`
/// values.
template <class Work>
void in_parallel(std::size_t count, std::size_t weight, const Work& work) {
  const std::size_t threads = std::max<std::size_t>(
      1, std::min<std::size_t>({count, count * weight / least_values_for_a_thread,
                                std::thread::hardware_concurrency()}));
  const auto share = [&](std::size_t thread) {
    work(count * thread / threads, count * (thread + 1) / threads);
  };
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async, share, thread));
  share(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace fftsmith::bench
