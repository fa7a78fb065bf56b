#include <limits>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

constexpr Kind r2c = Kind::real_to_complex;
constexpr Kind c2r = Kind::complex_to_real;

}  // namespace

// In each trial of complex to real, the imaginary parts that must be ignored are not zero.
TEST_CASE("Real transforms of even and odd length take one kernel") {
  const Options options = each_schedule();
  const Kind kind = GENERATE(r2c, c2r);
  const std::size_t length = GENERATE(60U, 45U);
  const Plan plan = expect_right({{.shape = {length}, .batch = 5, .kind = kind}, options, 1, 1});
  CHECK(plan.outline().steps.size() == 1);
}

TEST_CASE("One member of a real batch never disturbs another") {
  const Options options = each_schedule();
  const Kind kind = GENERATE(r2c, c2r);
  const std::size_t length = GENERATE(60U, 45U);
  constexpr std::size_t batch = 5;
  const Plan plan = bake({{.shape = {length}, .batch = batch, .kind = kind}, options});
  const auto run_with_member_times = [&](float factor) {
    std::vector<float> input = noise(plan.outline().input_bytes / sizeof(float));
    const std::size_t member = input.size() / batch;
    for (std::size_t i = member; i < 2 * member; ++i) input[i] *= factor;
    std::vector<float> output = apply<float>(plan, kind == r2c ? forward : inverse, input);
    const auto result = static_cast<std::ptrdiff_t>(output.size() / batch);
    output.erase(output.begin() + result, output.begin() + 2 * result);
    return output;
  };
  const std::vector<float> undisturbed = run_with_member_times(1);
  CHECK(run_with_member_times(1e20F) == undisturbed);
  CHECK(run_with_member_times(std::numeric_limits<float>::quiet_NaN()) == undisturbed);
}

TEST_CASE("Real transforms run in place on padded rows") {
  const Options options = each_schedule();
  expect_right({{.shape = {6, 9}, .batch = 2, .kind = r2c, .placement = in_place}, options, 1});
  expect_right(
      {{.shape = {5, 12}, .kind = c2r, .precision = float64, .placement = in_place}, options});
}

TEST_CASE("Split real transforms take planar spectra and keep their input") {
  const Options options = each_tiny_profile();
  const Layout planar{.planar = true};
  expect_right({{.shape = {200}, .batch = 2, .kind = r2c, .output = planar}, options});
  expect_right({{.shape = {135}, .batch = 2, .kind = c2r, .input = planar}, options});
}

TEST_CASE("Complex to real in several kernels keeps its input") {
  expect_right({{.shape = {96, 96, 96}, .kind = c2r}});
  expect_right({{.shape = {20, 24}, .kind = c2r}, {.profile = "tiny-gpu"}});
  expect_right({{.shape = {200}, .batch = 2, .kind = c2r}, {.profile = "tiny-gpu"}});
}

TEST_CASE("An input that may be overwritten saves scratch") {
  Transform transform{.shape = {20, 24}, .axes = {1, 0}, .kind = c2r};
  const Options options{.profile = "tiny-gpu"};
  CHECK(outline(transform, options).scratch_bytes > 0);
  transform.may_overwrite_input = true;
  CHECK(expect_right({transform, options}).scratch_bytes() == 0);
}

// The inverses of types II and III are each other, so these six cover all eight.
TEST_CASE("Cosine and sine transforms follow SciPy") {
  const Options options = each_schedule();
  expect_right(
      {GENERATE(Transform{.shape = {9}, .batch = 3, .kind = Kind::dct1, .norm = Norm::ortho},
                Transform{.shape = {12}, .kind = Kind::dct2, .placement = in_place},
                Transform{.shape = {15}, .kind = Kind::dct4, .precision = float64},
                Transform{.shape = {10}, .kind = Kind::dst1, .input = {{-2}}},
                Transform{.shape = {7}, .kind = Kind::dst3, .norm = Norm::ortho},
                Transform{.shape = {8}, .kind = Kind::dst4, .norm = Norm::forward}),
       options});
}

TEST_CASE("A cosine transform may have several axes, and split ones") {
  Options options = each_tiny_profile();
  options.only_direction = forward;
  expect_right({{.shape = {3, 150}, .kind = Kind::dct2, .norm = Norm::ortho}, options});
}

}  // namespace fftsmith::test
