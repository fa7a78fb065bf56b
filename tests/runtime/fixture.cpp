#include "tests/runtime/fixture.hpp"

#include <fmt/ranges.h>

#include <random>

#include "tests/support/device.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::test {

const cl::Device& device() {
  static const cl::Device chosen(test_device());
  return chosen;
}

const cl::Context& context() {
  static const cl::Context shared(device());
  return shared;
}

const cl::CommandQueue& queue() {
  static const cl::CommandQueue shared(context(), device());
  return shared;
}

Options each_schedule() { return {.profile = GENERATE("gpu", "cpu")}; }
Options each_tiny_profile() { return {.profile = GENERATE("tiny-gpu", "tiny-cpu")}; }

Problem multi_pass_problem() {
  return {{.shape = {96}, .batch = 3, .placement = in_place},
          {.only_direction = forward, .profile = "tiny-gpu"}};
}

Plan bake(const Problem& problem) { return bake(queue(), problem.transform, problem.options); }

void expect_passed(const verify::Verdict& verdict) {
  INFO(fmt::to_string(fmt::join(verdict.faults, "\n")));
  CHECK(verdict.passed());
}

Plan expect_right(const Problem& problem) {
  const std::vector<Direction> directions = verify::directions_of(problem);
  INFO(tools::to_arguments(problem));
  Plan plan = bake(problem);
  for (const Direction direction : directions) {
    expect_passed(verify::run_trial(queue(), plan, problem, direction));
  }
  return plan;
}

void expect_error(ErrorCode code, const std::string& words, const std::function<void()>& action) {
  try {
    action();
    FAIL_CHECK("no error that mentions \"" << words << '"');
  } catch (const Error& error) {
    CHECK_THAT(error.what(), ContainsSubstring(words));
    CHECK(error.code() == code);
  }
}

std::vector<float> noise(std::size_t count) {
  std::mt19937 engine(1);
  std::uniform_real_distribution<float> draw(-1, 1);
  std::vector<float> values(count);
  for (float& value : values) value = draw(engine);
  return values;
}

}  // namespace fftsmith::test
