// Where conversions put their values, and what they leave alone.

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "tests/runtime/fixture.hpp"
#include "tests/support/device.hpp"

namespace fftsmith::test {
namespace {

using enum Scalar;
using Shape = std::vector<std::size_t>;

Transform conversion(Shape shape, Layout input, Layout output, Kind kind = Kind::real) {
  return {.shape = std::move(shape),
          .axes = Shape{},
          .kind = kind,
          .input = std::move(input),
          .output = std::move(output)};
}

/// Expects the kernels that a case is there to test, by the words of their summaries.
void expect_kernels(const Plan& plan, const std::vector<std::string>& words) {
  REQUIRE(plan.outline().steps.size() == words.size());
  for (std::size_t step = 0; step < words.size(); ++step) {
    INFO(plan.outline().steps[step].summary);
    CHECK(plan.outline().steps[step].summary.find(words[step]) != std::string::npos);
  }
}

TEST_CASE("conversion: one plan serves every alignment, with exact tails") {
  Problem problem{
      conversion({9001}, {.type = int16}, {.planar = true, .type = float16}, Kind::complex),
      each_schedule()};
  const Plan plan = bake(problem);
  for (problem.input_offset = 0; problem.input_offset < 5; ++problem.input_offset) {
    for (const std::size_t offset : {0U, 1U, 4U, 63U}) {
      problem.output_offset = offset;
      expect_passed(verify::run_trial(queue(), plan, problem, forward));
    }
  }
}

TEST_CASE("conversion: a transposition is right at any alignment and at its edges") {
  Problem problem{conversion({203, 150}, {.strides = {1, 204}, .type = uint8},
                             {.strides = {152, 1}, .type = bfloat16}),
                  each_schedule()};
  const Plan plan = bake(problem);
  expect_kernels(plan, {"transposing"});
  for (const std::size_t offset : {0U, 1U, 2U}) {
    problem.input_offset = problem.output_offset = offset;
    expect_passed(verify::run_trial(queue(), plan, problem, forward));
  }
}

TEST_CASE("conversion: in place, only elements that move take scratch") {
  Problem problem{conversion({40, 30}, {.type = int16}, {.type = float16})};
  problem.transform.placement = in_place;
  CHECK(expect_right(problem).scratch_bytes() == 0);

  problem.transform.output = {.strides = {1, 40}, .type = int32};
  const Plan plan = expect_right(problem);
  expect_kernels(plan, {"int16 to int16, transposing", "int16 to int32"});
  CHECK(plan.scratch_bytes() == 40 * 30 * 2);

  problem.options.max_scratch_bytes = 0;
  expect_error(ErrorCode::does_not_fit, "2400 bytes would do", [&] { bake(problem); });
}

TEST_CASE("conversion: launches keep to the device's limits at any size") {
  const std::size_t side = GENERATE(as<std::size_t>{}, 1, 37, 1 << 21);
  const auto stride = static_cast<std::ptrdiff_t>(side);
  for (const std::string& profile : profile_names()) {
    for (const Layout& input :
         {Layout{.type = int8}, Layout{.strides = {1, stride}, .type = int64}}) {
      const Options options{.profile = profile, .max_local_bytes = 1024, .max_group_size = 24};
      const StepOutline step =
          outline(conversion({side, side}, input, {}, Kind::complex), options).steps.at(0);
      CHECK(step.local_bytes <= 1024);
      CHECK(step.group_size <= 24);
      CHECK(step.groups * step.group_size < std::size_t{1} << 31);
      CHECK((step.source.find("typedef long index_t") != std::string::npos) == (side > 37));
    }
  }
}

class RandomConversions {
 public:
  Problem next() {
    Shape shape(1 + below(3));
    std::size_t room = 1100 + below(2000);
    for (std::size_t axis = 1; axis < shape.size(); ++axis) {
      shape[axis] = std::min(room, below(3) == 0 ? 1 + below(4) : 4 * (1 + below(16)) + below(2));
      room /= shape[axis];
    }
    shape[0] = room;
    const Kind kind = below(2) == 0 ? Kind::real : Kind::complex;
    Problem problem{conversion(shape, layout(shape, kind), layout(shape, kind), kind)};
    problem.transform.batch = 1 + below(2);
    if (below(5) == 0) {
      problem.transform.placement = in_place;
      problem.transform.output.planar = problem.transform.input.planar;
    } else if (below(2) == 0) {
      problem.input_offset = below(9);
      problem.output_offset = below(9);
    }
    constexpr std::array profiles{"gpu", "hopper", "cpu", "tiny-gpu", "tiny-cpu"};
    problem.options = {.only_direction = forward, .profile = profiles[below(profiles.size())]};
    if (below(8) == 0) problem.options.max_group_size = 1 + below(7);
    problem.guard = 0;
    return problem;
  }

 private:
  std::size_t below(std::size_t limit) { return engine_() % limit; }

  Layout layout(const Shape& shape, Kind kind) {
    constexpr std::array types{int8,  uint8,   int16,    uint16,          int32,
                               int64, float16, bfloat16, Scalar::float32, Scalar::float64};
    Layout layout{.strides = std::vector<std::ptrdiff_t>(shape.size()),
                  .planar = kind == Kind::complex && below(3) == 0,
                  .type = types[below(types.size())],
                  .scale = below(4) == 0 ? 0.03125 : 1};
    Shape order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t axis = 1; axis < order.size(); ++axis)
      std::swap(order[axis], order[below(axis + 1)]);
    std::size_t stride = below(8) == 0 ? 2 : 1;
    for (const std::size_t axis : order) {
      layout.strides[axis] = static_cast<std::ptrdiff_t>(stride) * (below(8) == 0 ? -1 : 1);
      stride *= shape[axis] + (below(4) == 0 ? below(5) : 0);
    }
    return layout;
  }

  std::mt19937 engine_{1};
};

// Hidden, because each problem is a kernel to compile. CTest runs it in Oclgrind.
TEST_CASE("conversion: random layouts", "[.][random]") {
  RandomConversions conversions;
  // Oclgrind does not survive the fixture's queue, which is released only at exit.
  const cl::CommandQueue own_queue(cl::Context(cl::Device(test_device(), true)));
  for (int count = 0; count < 30; ++count) {
    INFO("problem " << count);
    expect_passed(verify::run_trial(own_queue, conversions.next()));
  }
}

}  // namespace
}  // namespace fftsmith::test
