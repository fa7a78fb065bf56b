#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/bench/sizes.hpp"

namespace fftsmith::bench {

/// `random` is sixty shapes: a third each smooth 1-D, 1-D of any length, and 2-D or 3-D. `growth`
/// is pairs of rows, the second with ten times the batch or the length. The others are in suites/.
enum class Suite { gpu, cpu, scratch, random, conversion, fused, growth, applications, spectral };

inline constexpr tools::Names<Suite, 9> suite_names{{{"gpu", Suite::gpu},
                                                     {"cpu", Suite::cpu},
                                                     {"scratch", Suite::scratch},
                                                     {"random", Suite::random},
                                                     {"conversion", Suite::conversion},
                                                     {"fused", Suite::fused},
                                                     {"growth", Suite::growth},
                                                     {"applications", Suite::applications},
                                                     {"spectral", Suite::spectral}}};

/// Stands for a batch that fill_batch() is to choose.
inline constexpr std::size_t filling_batch = 0;

/// The batches that it leaves open fill `input_bytes`. A GPU has `applications` of its own.
std::vector<Problem> make_suite(Suite suite, std::uint64_t seed, std::size_t input_bytes,
                                bool on_gpu = false);

/// A forward transform to ask the advisor about.
struct AdviceRequest {
  Transform transform;
  bool crop = false;
};

/// Shapes of any lengths, half of them 1-D. A third have a batch of 1, and the others one that
/// fills up to `input_bytes`, each octave as likely as the next. A lower count gives the first
/// ones.
std::vector<AdviceRequest> advice_requests(std::size_t count, std::uint64_t seed,
                                           std::size_t input_bytes, bool has_double);

/// Replaces `filling_batch` by as many members as fit in `input_bytes`, and at least one. Unless
/// the transform is plain, its larger side has to fit.
void fill_batch(Transform& transform, std::size_t input_bytes);

}  // namespace fftsmith::bench
