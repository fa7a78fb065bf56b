// The passes of a spectral job, each as one kernel that works out every value of its result.

#include <fmt/format.h>

#include <numeric>

#include "tools/bench/libraries/cuda.hpp"

namespace fftsmith::bench::cuda {
namespace {

/// `value(from, n)` comes ahead of it. Its loads are all under way before the first store.
constexpr const char* kernel_source = R"(
extern "C" __global__ void run(const From* from, Vector<To>* to) {
  Vector<To> results[TURNS];
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn)
#pragma unroll
    for (int k = 0; k < WIDTH; ++k)
      if (vector_index(turn) < VECTORS) results[turn].v[k] = value(from, vector_index(turn) * WIDTH + k);
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn)
    if (vector_index(turn) < VECTORS) to[vector_index(turn)] = results[turn];
})";

constexpr const char* modes_source = R"(
// The one or two places that a frequency comes from, or none.
struct Source { Index at[2]; int count; float weight; };

template <Index F, Index T> __device__ Source source(Index k) {
  const Index size = k <= T / 2 ? k : T - k, common = F < T ? F : T;
  const bool is_nyquist = 2 * size == common && F != T;
  return {{k <= T / 2 ? k : F - size, F - size}, 2 * size > common ? 0 : is_nyquist && F > T ? 2 : 1,
          is_nyquist && F < T ? 0.5f : 1.0f};
}

__device__ To value(const From* from, Index n) {
  constexpr Index ROW = TO_2 / 2 + 1, FROM_ROW = FROM_2 / 2 + 1;
  const Index row = n / ROW, member = row / TO_1 / TO_0;
  const Source x = source<FROM_2, TO_2>(n % ROW), y = source<FROM_1, TO_1>(row % TO_1);
  const Source z = source<FROM_0, TO_0>(row / TO_1 % TO_0);
  const auto at = [&](Index a, Index b) {
    return from[((member * FROM_0 + a) * FROM_1 + b) * FROM_ROW + x.at[0]];
  };
  To sum = {0, 0};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (x.count == 0 || i / 2 >= z.count || i % 2 >= y.count) continue;
    const Index a = z.at[i / 2], b = y.at[i % 2];
    const To v = at(a, b);
    sum.x += v.x, sum.y += v.y;
    if (x.count < 2) continue;
    const To opposite = at((FROM_0 - a) % FROM_0, (FROM_1 - b) % FROM_1);
    sum.x += opposite.x, sum.y -= opposite.y;
  }
  const float weight = x.weight * y.weight * z.weight;
  return {sum.x * weight, sum.y * weight};
})";

constexpr const char* frames_source = R"(
__device__ To value(const From* from, Index n) {
  const Index frame = n / LENGTH, within = n % LENGTH;
  long long m = (long long)(frame % FRAMES * HOP + within) - LEAD;
  if (REFLECTS) m = m < 0 ? -m : m < SAMPLES ? m : 2LL * SAMPLES - 2 - m;
  if (m < 0 || m >= SAMPLES) return 0;
  return from[frame / FRAMES * SAMPLES + Index(m)] * ((const To*)WINDOW)[within];
})";

std::string element_type(const Operand& side) {
  return type_name(side.type) + (side.complex ? "2" : "");
}

Launch plan_values(const Array& from, const Array& to, std::size_t batch,
                   const std::string& value) {
  const std::size_t count = tools::checked_product(to.operand.shape, batch);
  const std::size_t width = std::gcd(widest_access_bytes / to.operand.element_bytes, count);
  return plan_kernel(fmt::format("using From = {};\nusing To = {};\n", element_type(from.operand),
                                 element_type(to.operand)),
                     value + kernel_source, width, count / width,
                     tools::checked_product(from.operand.shape, batch), from.memory, to.memory);
}

}  // namespace

Launch plan_modes(const Array& from, const Array& to, std::size_t batch,
                  const tools::Shape& from_modes, const tools::Shape& to_modes) {
  return plan_values(
      from, to, batch,
      constants("FROM", from_modes, 1) + constants("TO", to_modes, 1) + modes_source);
}

Launch plan_frames(const Array& signal, const Array& frames, std::size_t batch, const Stft& stft,
                   const void* window) {
  const std::string sizes = fmt::format(
      "constexpr Index SAMPLES = {}, FRAMES = {}, LENGTH = {}, HOP = {}, LEAD = {};\n"
      "constexpr bool REFLECTS = {};\n#define WINDOW {}ULL",
      signal.operand.shape.back(), frames.operand.shape.front(), stft.length, stft.hop,
      stft.center == Center::none ? 0 : stft.length / 2, stft.center == Center::reflect, window);
  return plan_values(signal, frames, batch, sizes + frames_source);
}

Launch plan_power(const Array& from, const Array& to, std::size_t batch) {
  return plan_values(from, to, batch, R"(
__device__ To value(const From* from, Index n) { const From v = from[n]; return v.x * v.x + v.y * v.y; })");
}

Launch plan_real_product(const Array& spectra, const void* filter, std::size_t batch) {
  return plan_values(spectra, spectra, batch,
                     fmt::format(R"(
__device__ To value(const From* from, Index n) {{
  const From v = from[n];
  const auto factor = ((const decltype(v.x)*){}ULL)[n % {}];
  return {{v.x * factor, v.y * factor}};
}})",
                                 filter, tools::checked_product(spectra.operand.shape)));
}

}  // namespace fftsmith::bench::cuda
