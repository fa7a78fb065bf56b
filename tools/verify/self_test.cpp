#include "tools/verify/self_test.hpp"

namespace fftsmith::verify {

std::vector<Transform> self_test_transforms() {
  constexpr Precision twice = Precision::float64;
  constexpr Placement in_place = Placement::in_place;
  return {
      // One kernel.
      {.shape = {1024}, .batch = 37},
      {.shape = {1001}, .batch = 5, .precision = twice, .placement = in_place},
      {.shape = {60}, .batch = 11, .input = {{-13}, 1}, .output = {.planar = true}},
      // Several passes, several axes.
      {.shape = {1 << 18}},
      {.shape = {25, 12, 9}, .norm = Norm::ortho},
      // Primes, on chip and beyond.
      {.shape = {127}, .batch = 9},
      {.shape = {263}, .batch = 3, .precision = twice},
      {.shape = {20011}},
      // Real data.
      {.shape = {1000}, .batch = 7, .kind = Kind::real_to_complex},
      {.shape = {35}, .batch = 3, .kind = Kind::real_to_complex, .precision = twice},
      {.shape = {18, 64}, .kind = Kind::complex_to_real, .placement = in_place},
      {.shape = {48}, .batch = 5, .kind = Kind::dct2, .norm = Norm::ortho},
      {.shape = {15}, .batch = 5, .kind = Kind::dst1},
      // Narrow samples, padding and convolution.
      {.shape = {256}, .batch = 9, .input = {.shape = {200}, .type = Scalar::int16}},
      {.shape = {100},
       .batch = 5,
       .kind = Kind::real,
       .filter = Filter{{9}, ConvolutionMode::same}},
  };
}

}  // namespace fftsmith::verify
