// Storage types, padding and convolution. Oclgrind's random problems cover their combinations.

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

Options forward_only(Options options) {
  options.only_direction = forward;
  return options;
}

}  // namespace

TEST_CASE("Samples are converted as they are loaded and stored") {
  const Options options = forward_only(each_schedule());
  const Transform transform =
      GENERATE(Transform{.shape = {64},
                         .batch = 9,
                         .input = {.type = Scalar::uint8, .scale = 1 / 127.5, .bias = 127.5},
                         .output = {.type = Scalar::float16}},
               // Some of these bins saturate.
               Transform{.shape = {30},
                         .batch = 9,
                         .kind = Kind::real_to_complex,
                         .input = {.type = Scalar::int16},
                         .output = {.planar = true, .type = Scalar::int8, .scale = 1000}});
  CHECK(expect_right({transform, options, 1, 3}).outline().steps.size() == 1);
}

TEST_CASE("A conversion in place scales each value once") {
  expect_right({{.shape = {200},
                 .axes = Axes::none(),
                 .kind = Kind::real,
                 .placement = in_place,
                 .forward_scale = 2},
                forward_only(each_schedule())});
}

TEST_CASE("Passes never round through a narrow output") {
  const Plan plan = expect_right({{.shape = {96}, .batch = 2, .output = {.type = Scalar::bfloat16}},
                                  forward_only(each_tiny_profile())});
  CHECK(plan.outline().steps.size() > 1);
}

TEST_CASE("An integer output rounds, saturates, and takes NaN as 0") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const Plan plan = bake({{.shape = {2}, .batch = 2, .output = {.type = Scalar::int16}},
                          forward_only(each_schedule())});
  const std::vector<float> input{1e9F, -1e9F, 0, 0, 2.75F, nan, 0, 0};
  CHECK(apply<std::int16_t>(plan, forward, input) ==
        std::vector<std::int16_t>{32767, -32768, 32767, -32768, 3, 0, 3, 0});
}

TEST_CASE("Sides are padded with zeros and cropped") {
  const Options options = each_schedule();
  expect_right(
      {{.shape = {12, 16}, .batch = 2, .input = {.shape = {5, 19}}, .output = {.shape = {12, 7}}},
       options});
  expect_right({{.shape = {20}, .batch = 5, .kind = Kind::complex_to_real, .input = {.shape = {4}}},
                options});
}

TEST_CASE("A split transform is padded") {
  expect_right({{.shape = {96}, .input = {.shape = {41}}}, forward_only(each_tiny_profile())});
}

TEST_CASE("A convolution that fits on chip is one kernel") {
  const Options options = each_schedule();
  const Transform transform = GENERATE(
      Transform{.shape = {64}, .batch = 5, .filter = Filter{{64}, ConvolutionMode::circular}},
      Transform{.shape = {50},
                .batch = 5,
                .kind = Kind::real,
                .filter = Filter{{8}, ConvolutionMode::same}});
  CHECK(expect_right({transform, options}).outline().steps.size() == 1);
}

TEST_CASE("A correlation may have several passes, and a filter for each point of a loop") {
  expect_right({{.shape = {3, 70},
                 .axes = {1},
                 .forward_scale = 0.5,
                 .filter = Filter{{3, 21}, ConvolutionMode::full, true}},
                each_tiny_profile()});
}

TEST_CASE("Bluestein's algorithm may transform one axis of a circular convolution") {
  const Plan plan =
      expect_right({{.shape = {8, 167}, .filter = Filter{{3, 3}, ConvolutionMode::circular}},
                    {.profile = "gpu"}});
  CHECK(plan.outline().steps.front().summary.find("Bluestein") != std::string::npos);
}

TEST_CASE("An image of bytes is filtered") {
  expect_right({{.shape = {20, 27},
                 .kind = Kind::real,
                 .input = {.type = Scalar::uint8},
                 .filter = Filter{{5, 4}, ConvolutionMode::valid}}});
}

TEST_CASE("A convolution refuses a spectrum that is missing, short or in the way") {
  const Plan plan =
      bake({{.shape = {64}, .batch = 5, .filter = Filter{{64}, ConvolutionMode::circular}},
            {.profile = "gpu"}});
  const Outline& sizes = plan.outline();
  const cl::Buffer input = zeros(sizes.input_bytes);
  const cl::Buffer output = zeros(sizes.output_bytes);
  const cl::Buffer one_short = zeros(sizes.spectrum_bytes - 1);
  for (const BufferView spectrum : {BufferView(), BufferView(one_short), BufferView(output)}) {
    expect_error(ErrorCode::invalid_buffer, "spectrum", [&] {
      plan.enqueue(queue(), forward, {.input = input, .output = output, .spectrum = spectrum});
    });
    expect_error(ErrorCode::invalid_buffer, "spectrum",
                 [&] { plan.enqueue_filter(queue(), {.input = output, .spectrum = spectrum}); });
  }
}

// With every constant rounded to nearest, their errors add up to 1.1 times the bound.
TEST_CASE("The three transforms of a convolution stay within the bound of one") {
  expect_right({{.shape = {2187},
                 .batch = 2,
                 .precision = float64,
                 .filter = Filter{{2187}, ConvolutionMode::circular}},
                {.profile = "hopper"}});
}

}  // namespace fftsmith::test
