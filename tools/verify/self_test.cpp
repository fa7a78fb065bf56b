#include "tools/verify/self_test.hpp"

namespace fftsmith::verify {
namespace {

constexpr Precision twice = Precision::float64;
constexpr Placement in_place = Placement::in_place;

Transform conversion(std::vector<std::size_t> shape, Kind kind, Layout input, Layout output) {
  return {.shape = std::move(shape),
          .axes = Axes::none(),
          .kind = kind,
          .input = std::move(input),
          .output = std::move(output)};
}

/// They do what the kernel would, so the reference needs to know nothing of them.
Transform with_callbacks(Transform transform) {
  transform.load_callback = {"get",
                             "float2 get(__global void* in, ulong i, __global void* data) {\n"
                             "  return ((__global float2*)in)[i];\n}"};
  transform.store_callback = {
      "put",
      "void put(__global void* out, ulong i, __global void* data, float2 v) {\n"
      "  ((__global float2*)out)[i] = v;\n}"};
  return transform;
}

}  // namespace

std::vector<Problem> self_test_problems() {
  return {
      // Rows, with a swizzle where the tile fills local memory; columns; neither.
      {{.shape = {512}, .batch = 37}, {.max_local_bytes = 4096}},
      {{.shape = {105}, .batch = 5, .precision = twice, .placement = in_place}},
      {{.shape = {20, 40}, .axes = {0}, .input = {.planar = true}}},
      {{.shape = {60}, .batch = 11, .input = {{-13}, 1}, .output = {.planar = true}}},
      // Several passes, several axes, and no scratch.
      {{.shape = {1 << 16}}},
      {{.shape = {5, 12, 9}, .norm = Norm::ortho}},
      {{.shape = {800}, .placement = in_place}, {.max_scratch_bytes = 0, .split_threshold = 64}},
      // Primes, on chip and beyond.
      {{.shape = {73}, .batch = 9}},
      {{.shape = {263}, .batch = 3, .precision = twice}, {.split_threshold = 64}},
      // Real data.
      {{.shape = {1000}, .batch = 7, .kind = Kind::real_to_complex}},
      {{.shape = {18, 64}, .kind = Kind::complex_to_real, .placement = in_place}},
      {{.shape = {8, 12}, .batch = 5, .kind = Kind::dct2, .norm = Norm::ortho}},
      {{.shape = {15}, .batch = 5, .kind = Kind::dst1}},
      // Narrow types, padding, callbacks and convolution.
      {{.shape = {64},
        .batch = 9,
        .input = {.shape = {50}, .type = Scalar::int16},
        .output = {.type = Scalar::float16}}},
      {{.shape = {9, 16},
        .precision = twice,
        .input = {.shape = {7, 11}},
        .output = {.type = Scalar::int32, .scale = 0x1p-26}}},
      {with_callbacks({.shape = {24}, .batch = 11})},
      {{.shape = {3432}, .kind = Kind::real, .filter = Filter{{3432}, ConvolutionMode::circular}}},
      // Conversions: by rows of vectors, in step and out of it, and of single elements.
      {{.shape = {200},
        .axes = Axes::none(),
        .kind = Kind::real,
        .placement = in_place,
        .forward_scale = 2}},
      {.transform = conversion({3, 1001}, Kind::complex, {.type = Scalar::uint8}, {.planar = true}),
       .input_offset = 1},
      {conversion({7, 5}, Kind::real, {{1, 7}}, {.type = Scalar::bfloat16})},
      // By tiles: of vectors, and of elements that come in threes.
      {conversion({512, 512}, Kind::real, {.type = Scalar::int16},
                  {.strides = {1, 512}, .type = Scalar::int16})},
      {conversion({45, 67, 3}, Kind::real, {}, {{3, 135, 1}})},
  };
}

}  // namespace fftsmith::verify
