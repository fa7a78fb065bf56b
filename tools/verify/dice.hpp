#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace fftsmith::verify {

/// The standard distributions and std::shuffle differ between C++ libraries; these do not.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t index) {
    std::seed_seq sequence{seed, seed >> 32, index, index >> 32};
    engine_.seed(sequence);
  }

  std::size_t between(std::size_t least, std::size_t most) {
    return least + engine_() % (most - least + 1);
  }
  bool one_in(std::size_t count) { return between(1, count) == 1; }
  template <class Range>
  auto pick(const Range& choices) {
    return choices[between(0, choices.size() - 1)];
  }
  template <class Value>
  Value pick(std::initializer_list<Value> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }
  /// From 1 to `most`, with each octave as likely as any other.
  std::size_t magnitude(std::size_t most) {
    const std::size_t top = std::size_t{1}
                            << between(0, static_cast<std::size_t>(std::bit_width(most - 1)));
    return between(top / 2 + 1, std::min(top, most));
  }
  std::vector<std::size_t> permutation(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (std::size_t i = 1; i < count; ++i) std::swap(order[i], order[between(0, i)]);
    return order;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace fftsmith::verify
