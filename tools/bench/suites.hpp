#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/bench/sizes.hpp"

namespace fftsmith::bench {

enum class Suite {
  gpu,
  cpu,
  /// Two long lengths in place, each with scratch and without.
  scratch,
  /// Sixty shapes: a third each smooth 1-D, 1-D of any length, and 2-D or 3-D.
  random,
  /// Changes of type and layout, to compare with the copy.
  conversion,
  /// Storage types, padding and filters, which cost cuFFT kernels of their own.
  fused,
  /// Pairs of rows, the second with ten times the batch or the length of the first.
  growth,
};

inline constexpr tools::Names<Suite, 7> suite_names{{{"gpu", Suite::gpu},
                                                     {"cpu", Suite::cpu},
                                                     {"scratch", Suite::scratch},
                                                     {"random", Suite::random},
                                                     {"conversion", Suite::conversion},
                                                     {"fused", Suite::fused},
                                                     {"growth", Suite::growth}}};

/// Stands for a batch that fill_batch() is to choose.
inline constexpr std::size_t filling_batch = 0;

/// Its batches fill `input_bytes`.
std::vector<Problem> make_suite(Suite suite, std::uint64_t seed, std::size_t input_bytes);

/// Replaces `filling_batch` by as many members as fit in `input_bytes`, and at least one. Unless
/// the transform is plain, its larger side has to fit.
void fill_batch(Transform& transform, std::size_t input_bytes);

}  // namespace fftsmith::bench
