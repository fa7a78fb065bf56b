#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>

#include "tests/clfft/client.hpp"

/// Two libraries side by side.
struct Differential : Client {
  ~Differential() { real.Teardown(); }

  const Api& ours = drop_in();
  const Api real = load_api(REAL_CLFFT_LIBRARY);
};

/// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t between(std::size_t least, std::size_t most) {
    return least + engine_() % (most - least + 1);
  }
  bool one_in(std::size_t count) { return between(1, count) == 1; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }

 private:
  std::mt19937_64 engine_;
};
