#include "tests/generator/support.hpp"

#include <fmt/ranges.h>

#include "generator/model/profile.hpp"

namespace fftsmith::test {

std::string each_profile() {
  const std::vector<std::string> names = profile_names();
  return GENERATE_COPY(from_range(names));
}

Precision each_precision(const std::string& profile) {
  if (!named_profile(profile).has_double) return Precision::float32;
  return GENERATE(Precision::float32, Precision::float64);
}

std::vector<Transform> assorted_transforms(Precision precision) {
  std::vector<Transform> transforms{
      {.shape = {1}},
      {.shape = {1000}, .batch = 37},
      {.shape = {1 << 20}, .placement = in_place},
      {.shape = {1208}, .batch = 3, .input = {.planar = true}},  // 8 x 151
      {.shape = {100003}},
      {.shape = {30, 17, 64}},
      {.shape = {4096}, .batch = 1024, .input = {.strides = {1028}, .batch_stride = 1}},
      {.shape = {2942, 2942}, .kind = Kind::real_to_complex},
      {.shape = {13000}, .batch = 4, .kind = Kind::complex_to_real, .placement = in_place},
      {.shape = {65}, .kind = Kind::dct1, .norm = Norm::ortho},
      {.shape = {48, 50}, .kind = Kind::dct2},
      {.shape = {149}, .batch = 5, .kind = Kind::dst4},
      {.shape = {90, 64}, .input = {.shape = {50, 70}, .type = Scalar::int16}},
      {.shape = {70, 300}, .kind = Kind::real, .filter = Filter{{5, 9}}},
      {.shape = {20, 33},
       .kind = Kind::real_to_complex,
       .output = {.modes = {12, 22}},
       .quantity = Quantity::decibels},
      {.shape = {9, 40}, .input = {.shifted = {1}}, .axis_kinds = {Kind::dst3, Kind::complex}},
      {.shape = {3000}, .kind = Kind::complex_to_real, .stft = Stft{100, 30}},
      {.shape = {4096},
       .load_callback = Callback{"get", "", 200},
       .store_callback = Callback{"put", "", 100}}};
  for (Transform& transform : transforms) transform.precision = precision;
  return transforms;
}

std::string describe(const Transform& transform) {
  return fmt::format("{} of {}, kind {}, {} precision, {} place", transform.batch,
                     fmt::join(transform.shape, "x"), static_cast<int>(transform.kind),
                     transform.precision == Precision::float32 ? "single" : "double",
                     transform.placement == in_place ? "in" : "out of");
}

void expect_error(const std::function<void()>& action, ErrorCode code, const std::string& words) {
  try {
    action();
    FAIL_CHECK("no error says: " << words);
  } catch (const Error& error) {
    CHECK_THAT(error.what(), ContainsSubstring(words));
    CHECK(error.code() == code);
  }
}

}  // namespace fftsmith::test
