#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/common/problem.hpp"

namespace fftsmith::bench {

enum class Suite {
  gpu,
  cpu,
  /// Two long lengths in place, each with scratch and without.
  scratch,
  /// Sixty shapes: a third each smooth 1-D, 1-D of any length, and 2-D or 3-D.
  random,
};

inline constexpr tools::Names<Suite, 4> suite_names{{{"gpu", Suite::gpu},
                                                     {"cpu", Suite::cpu},
                                                     {"scratch", Suite::scratch},
                                                     {"random", Suite::random}}};

/// Stands for a batch that fill_batch() is to choose.
inline constexpr std::size_t filling_batch = 0;

std::vector<tools::Problem> make_suite(Suite suite, std::uint64_t seed);

/// Replaces `filling_batch` by as many members as fit in `input_bytes`, and at least one.
void fill_batch(Transform& transform, std::size_t input_bytes);

}  // namespace fftsmith::bench
