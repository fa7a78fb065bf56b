#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/bench/sizes.hpp"

namespace fftsmith::bench {

/// `random` is sixty shapes: a third each smooth 1-D, 1-D of any length, and 2-D or 3-D. `growth`
/// is pairs of rows, the second with ten times the batch or the length. The others are in suites/.
enum class Suite { gpu, cpu, scratch, random, conversion, fused, growth, applications };

inline constexpr tools::Names<Suite, 8> suite_names{{{"gpu", Suite::gpu},
                                                     {"cpu", Suite::cpu},
                                                     {"scratch", Suite::scratch},
                                                     {"random", Suite::random},
                                                     {"conversion", Suite::conversion},
                                                     {"fused", Suite::fused},
                                                     {"growth", Suite::growth},
                                                     {"applications", Suite::applications}}};

/// Stands for a batch that fill_batch() is to choose.
inline constexpr std::size_t filling_batch = 0;

/// The batches that it leaves open fill `input_bytes`. A GPU has `applications` of its own.
std::vector<Problem> make_suite(Suite suite, std::uint64_t seed, std::size_t input_bytes,
                                bool on_gpu = false);

/// Replaces `filling_batch` by as many members as fit in `input_bytes`, and at least one. Unless
/// the transform is plain, its larger side has to fit.
void fill_batch(Transform& transform, std::size_t input_bytes);

}  // namespace fftsmith::bench
