// Storage types, padding and convolution cost no passes of their own.

#include "generator/model/profile.hpp"
#include "tests/generator/support.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

using Lengths = std::vector<std::size_t>;

Outline on_hopper(const Transform& transform) { return outline(transform, {.profile = "hopper"}); }

std::size_t lines_of(const StepOutline& step) { return step.groups * step.transforms_per_group; }

void expect_no_plan(const Transform& transform, const std::string& words) {
  expect_error([&] { on_hopper(transform); }, ErrorCode::invalid_transform, words);
}

TEST_CASE("Narrow types add no step, and hold no partial results") {
  const Outline plan = outline({.shape = {1U << 20},
                                .input = {.type = Scalar::uint8, .bias = 127.5},
                                .output = {.type = Scalar::float16},
                                .may_overwrite_input = true},
                               {.profile = "hopper"});
  REQUIRE(plan.steps.size() == 2);
  CHECK(plan.steps[0].writes == "scratch");
  CHECK(plan.input_bytes == 2U << 20);
  CHECK(plan.output_bytes == 4U << 20);
  CHECK(plan.scratch_bytes == 8U << 20);
}

TEST_CASE(
    "A cluster needs no scratch in either direction, and no Bluestein where a split will do") {
  const Folder folder;
  DeviceProfile profile = named_profile("hopper");
  profile.max_cluster_size = 16;
  const std::string path = folder.file("clusters.json");
  put(path, print_profile(profile));
  const Layout halves{.type = Scalar::float16};
  for (Transform transform :
       std::vector<Transform>{{.shape = {32768}, .placement = in_place},
                              {.shape = {34816}, .placement = in_place},
                              {.shape = {131072}, .placement = in_place},
                              {.shape = {256, 256}, .kind = Kind::dct2, .output = halves},
                              {.shape = {256, 256}, .kind = Kind::dst3, .output = halves}}) {
    transform.batch = 40;
    for (const Direction direction : {Direction::forward, Direction::inverse}) {
      INFO(describe(transform));
      const Outline plan = outline(
          transform, {.max_scratch_bytes = 0, .only_direction = direction, .profile = path});
      REQUIRE(plan.steps.size() == 1);
      CHECK_THAT(plan.steps[0].summary,
                 ContainsSubstring("In clusters of") && !ContainsSubstring("Bluestein"));
    }
  }
}

TEST_CASE("Lines of zeros are not transformed") {
  const Outline plan =
      on_hopper({.shape = {1024, 1024}, .batch = 8, .input = {.shape = {256, 256}}});
  REQUIRE(plan.steps.size() == 2);
  CHECK(lines_of(plan.steps[0]) == 8 * 256);
  CHECK(lines_of(plan.steps[1]) == 8 * 1024);
  CHECK(plan.input_bytes == 8 * 256 * 256 * 8);
  CHECK(plan.scratch_bytes == 0);
}

TEST_CASE("Every axis of a kernel has its own kind and links") {
  const Options options{.profile = GENERATE("gpu", "cpu")};
  for (Transform transform :
       {Transform{.shape = {8, 8}, .kind = Kind::dct2},
        Transform{.shape = {32, 32}, .kind = Kind::dst1},
        Transform{.shape = {7, 9, 5}, .kind = Kind::dct4, .placement = in_place},
        Transform{.shape = {64, 64}, .input = {.shape = {48, 48}}}}) {
    for (const std::size_t batch : {1U, 3U, 64U, 10'000U}) {
      transform.batch = batch;
      INFO(options.profile << ": " << describe(transform));
      const Outline plan = outline(transform, options);
      CHECK(plan.steps.size() == 1);
      CHECK(plan.scratch_bytes == 0);
    }
  }
}

TEST_CASE("Padding and cropping add no kernel to a small array's") {
  const Options options{.profile = GENERATE("hopper", "gpu", "cpu")};
  const Kind kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::complex_to_real);
  for (const Lengths& shape : {Lengths{64, 64}, Lengths{12, 30}, Lengths{16, 16, 16}}) {
    const Transform plain{.shape = shape, .batch = 10'000, .kind = kind};
    const Outline whole = outline(plain, options);
    for (const bool pads : {true, false}) {
      Transform cut = plain;
      Lengths& held = (pads ? cut.input : cut.output).shape;
      held = pads ? whole.input_shape : whole.output_shape;
      for (std::size_t& length : held) --length;
      INFO(options.profile << ": " << describe(plain) << (pads ? ", padded" : ", cropped"));
      CHECK(outline(cut, options).steps.size() <= whole.steps.size());
    }
  }
}

TEST_CASE("The product shares a kernel with the passes on both sides of it") {
  const Kind kind = GENERATE(Kind::complex, Kind::real);
  const auto steps = [&](const Lengths& shape, const Lengths& taps, ConvolutionMode mode) {
    return on_hopper({.shape = shape, .batch = 64, .kind = kind, .filter = Filter{taps, mode}})
        .steps.size();
  };
  CHECK(steps({4096}, {4096}, ConvolutionMode::circular) == 1);
  CHECK(steps({1000}, {333}, ConvolutionMode::full) == 1);
  CHECK(steps({1U << 20}, {1U << 20}, ConvolutionMode::circular) == 3);
  CHECK(steps({1024, 1024}, {1024, 1024}, ConvolutionMode::circular) == 3);
  CHECK(steps({1000, 1000}, {25, 25}, ConvolutionMode::same) == 3);
  // Overlap-save.
  CHECK(steps({10'000'019}, {101}, ConvolutionMode::same) == 1);
}

TEST_CASE("Under a cap, a convolution's batch goes in pieces, though it be prime and in place") {
  const Placement placement = GENERATE(Placement::out_of_place, in_place);
  const Outline plan = outline({.shape = {100'000},
                                .batch = 1031,
                                .placement = placement,
                                .filter = Filter{{100'000}, ConvolutionMode::same}},
                               {.max_scratch_bytes = 256U << 20, .profile = "hopper"});
  CHECK(plan.scratch_bytes <= 256U << 20);
  CHECK(plan.steps.size() <= 3 * 16);
}

TEST_CASE("A convolution's output has SciPy's shape") {
  const auto shape = [](ConvolutionMode mode, const Lengths& taps) {
    return on_hopper({.shape = {10, 7}, .filter = Filter{taps, mode}}).output_shape;
  };
  CHECK(shape(ConvolutionMode::full, {3, 4}) == Lengths{12, 10});
  CHECK(shape(ConvolutionMode::same, {3, 40}) == Lengths{10, 7});
  CHECK(shape(ConvolutionMode::valid, {3, 4}) == Lengths{8, 4});
  CHECK(shape(ConvolutionMode::valid, {13, 7}) == Lengths{4, 1});
  CHECK(shape(ConvolutionMode::circular, {3, 4}) == Lengths{10, 7});
}

TEST_CASE("Types, shapes and filters that make no sense are refused") {
  expect_no_plan({.shape = {8}, .input = {.type = Scalar::boolean}}, "conversions only");
  expect_no_plan({.shape = {8}, .input = {.type = Scalar::int8, .bias = 1}}, "only unsigned");
  expect_no_plan({.shape = {8}, .output = {.scale = 0}}, "finite and not 0");
  expect_no_plan({.shape = {8}, .output = {.scale = 1e-40}}, "from 1.2e-38 to 8.5e+37");
  expect_no_plan({.shape = {8}, .input = {.scale = -1e40}}, "from 1.2e-38 to 8.5e+37");
  expect_no_plan({.shape = {8}, .input = {.type = Scalar::uint8, .bias = 1e40}}, "range");
  expect_no_plan({.shape = {8}, .input = {.type = Scalar::int8}, .load_callback = Callback{"f"}},
                 "has a callback");
  expect_no_plan({.shape = {8}, .output = {.shape = {9}}}, "yields only 8");
  expect_no_plan({.shape = {8}, .input = {.shape = {0}}}, "length of 0");
  expect_no_plan({.shape = {4, 8}, .axes = {1}, .input = {.shape = {3, 8}}}, "not transformed");
  expect_no_plan({.shape = {8}, .kind = Kind::real}, "real_to_complex");
  expect_no_plan({.shape = {8}, .norm = Norm::ortho, .filter = Filter{{3}}}, "no norm");
  expect_no_plan({.shape = {8}, .kind = Kind::dct2, .filter = Filter{{3}}}, "complex or real");
  expect_no_plan({.shape = {8}, .filter = Filter{{3, 3}}}, "the filter has 2 axes");
  expect_no_plan({.shape = {8}, .filter = Filter{{9}, ConvolutionMode::circular}},
                 "longer than the signal");
  expect_no_plan({.shape = {4, 8}, .axes = {1}, .filter = Filter{{2, 3}}}, "1 or 4, not 2");
  expect_no_plan({.shape = {4}, .input = {.shape = {3}}, .filter = Filter{{2}}}, "take no shape");
  expect_no_plan({.shape = {4}, .filter = Filter{.shape = {2}, .layout = {.batch_stride = 2}}},
                 "no batch stride");
  expect_no_plan({.shape = {1U << 30, 1}, .filter = Filter{{1, 1U << 30}}}, "limit");
  expect_error(
      [] { outline({.shape = {8}, .output = {.type = Scalar::float64}}, {.profile = "apple"}); },
      ErrorCode::no_double, "no double");
}

}  // namespace
}  // namespace fftsmith::test
