// Where conversions put their values, and what they leave alone.

#include <algorithm>
#include <array>

#include "tests/runtime/fixture.hpp"
#include "tests/support/device.hpp"
#include "tools/verify/dice.hpp"

namespace fftsmith::test {
namespace {

using enum Scalar;
using Shape = std::vector<std::size_t>;

Transform conversion(Shape shape, Layout input, Layout output, Kind kind = Kind::real) {
  return {.shape = std::move(shape),
          .axes = Axes::none(),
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

TEST_CASE("conversion: colours are taken apart and put together") {
  const Options options = each_schedule();
  expect_right({conversion({3, 701}, {.strides = {1, 3}, .type = uint8}, {}), options});
  expect_right(
      {conversion({701, 3}, {.strides = {1, 704}, .type = uint8}, {.type = uint8}), options});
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
      const Options options{
          .profile = profile, .max_local_bytes = 1024, .max_group_size = 24, .fold_pieces = true};
      const StepOutline step =
          outline(conversion({side, side}, input, {}, Kind::complex), options).steps.at(0);
      CHECK(step.local_bytes <= 1024);
      CHECK(step.group_size <= 24);
      // A packed array is taken in pieces, and a transposition whole, in rows of groups.
      const bool is_wide = side > 37 && !input.strides.empty();
      CHECK((step.source.find("typedef long index_t") != std::string::npos) == is_wide);
      CHECK((is_wide || step.groups * step.group_size < std::size_t{1} << 31));
    }
  }
}

Layout random_layout(verify::Dice& dice, const Shape& shape, Kind kind) {
  constexpr std::array types{int8,  uint8,  int16,   uint16,   int32,           uint32,
                             int64, uint64, float16, bfloat16, Scalar::float32, Scalar::float64};
  Layout layout{.strides = std::vector<std::ptrdiff_t>(shape.size()),
                .planar = kind == Kind::complex && dice.one_in(3),
                .type = dice.pick(types),
                .scale = dice.one_in(4) ? 0.03125 : 1};
  std::size_t stride = dice.one_in(8) ? 2 : 1;
  for (const std::size_t axis : dice.permutation(shape.size())) {
    layout.strides[axis] = static_cast<std::ptrdiff_t>(stride) * (dice.one_in(8) ? -1 : 1);
    stride *= shape[axis] + (dice.one_in(4) ? dice.between(0, 4) : 0);
  }
  return layout;
}

/// Unlike those of `check --random`, each is large enough for tiles and vectors.
Problem random_conversion(verify::Dice& dice) {
  Shape shape(dice.between(1, 3));
  shape[0] = dice.between(1100, 3100);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    std::size_t length = 4 * dice.between(1, 16);
    length = dice.one_in(3) ? dice.between(1, 4) : length + dice.between(0, 1);
    shape[axis] = std::min(shape[0], length);
    shape[0] /= shape[axis];
  }
  const Kind kind = dice.one_in(2) ? Kind::real : Kind::complex;
  const Layout input = random_layout(dice, shape, kind);
  Problem problem{conversion(shape, input, random_layout(dice, shape, kind), kind)};
  problem.transform.batch = dice.between(1, 2);
  if (dice.one_in(5)) {
    problem.transform.placement = in_place;
    problem.transform.output.planar = input.planar;
  } else if (dice.one_in(2)) {
    problem.input_offset = dice.between(0, 8);
    problem.output_offset = dice.between(0, 8);
  }
  constexpr std::array profiles{"gpu", "hopper", "cpu", "tiny-gpu", "tiny-cpu"};
  problem.options = {.only_direction = forward, .profile = dice.pick(profiles)};
  if (dice.one_in(8)) problem.options.max_group_size = dice.between(1, 7);
  problem.guard = 0;
  return problem;
}

// Hidden, because each problem is a kernel to compile. CTest runs it in Oclgrind.
TEST_CASE("conversion: random layouts", "[.][random]") {
  verify::Dice dice(1, 0);
  // Oclgrind does not survive the fixture's queue, which is released only at exit.
  const cl::CommandQueue own_queue(cl::Context(cl::Device(test_device(), true)));
  for (int count = 0; count < 30; ++count) {
    INFO("problem " << count);
    expect_passed(verify::run_trial(own_queue, random_conversion(dice)));
  }
}

}  // namespace
}  // namespace fftsmith::test
