// The general kernel, and the change from it to kernels of a plan's own.

#include <algorithm>
#include <chrono>
#include <limits>

#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {
namespace {

bool is_general(const Plan& plan) {
  return plan.outline().steps.front().kernel.ends_with("general");
}

}  // namespace

TEST_CASE("Quick plans compile once, whatever their lengths and kinds") {
  Options options = each_schedule();
  options.effort = Effort::quick;
  const Plan first = bake({{.shape = {2}}, options});
  const Spy spy;
  for (std::size_t length = 1; length <= 70; ++length) expect_right({{.shape = {length}}, options});
  const auto expect_each_kind = [&](std::size_t length, std::size_t batch) {
    for (const Kind kind :
         {Kind::complex, Kind::real_to_complex, Kind::complex_to_real, Kind::dct2})
      expect_right({{.shape = {length}, .batch = batch, .kind = kind}, options});
  };
  for (const std::size_t length : {4096U, 8191U, 30030U}) expect_each_kind(length, 2);
  CHECK(spy.builds == 0);

  // Large problems share one more build, in which a work-item takes batches of elements.
  for (const std::size_t length : {65536U, 32771U}) expect_each_kind(length, 2);
  for (const std::size_t length : {3U, 16U, 34U, 100U, 143U, 1890U}) expect_each_kind(length, 65);
  CHECK(spy.builds == (options.profile == "cpu" ? 0 : 1));
}

TEST_CASE("The rounding errors of a quick convolution's three transforms do not add up") {
  const std::vector<std::size_t> shape =
      GENERATE(std::vector<std::size_t>{2574, 18}, std::vector<std::size_t>{2187});
  expect_right({{.shape = shape,
                 .precision = GENERATE(Precision::float32, float64),
                 .filter = Filter{shape, ConvolutionMode::circular}},
                {.effort = Effort::quick}});
}

TEST_CASE("Quick plans ignore the imaginary parts that a half spectrum cannot have") {
  const std::size_t length = GENERATE(8U, 34U, 16384U);
  const Plan plan =
      bake({{.shape = {length}, .kind = Kind::complex_to_real}, {.effort = Effort::quick}});
  std::vector<float> spectrum(length + 2);
  spectrum.front() = static_cast<float>(length);
  spectrum[1] = spectrum.back() = std::numeric_limits<float>::quiet_NaN();
  const std::vector<float> signal = apply<float>(plan, inverse, spectrum);
  CHECK(std::ranges::all_of(signal, [](float value) { return std::abs(value - 1) < 1e-5F; }));
}

TEST_CASE("An adaptive plan changes to its own kernels, with the spectra that it has made") {
  Problem problem{{.shape = {3000}, .batch = 40},
                  {.only_direction = forward, .effort = Effort::adaptive}};
  if (GENERATE(false, true)) problem.transform.filter = Filter{{2500}};
  const Plan plan = bake(problem);
  const Outline& before = plan.outline();
  Trial early(context(), problem);
  Trial late(context(), problem);
  for (Trial* trial : {&early, &late}) {
    if (problem.transform.filter) trial->prepare_filter(queue(), plan);
  }
  CHECK(is_general(plan));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (is_general(plan) && std::chrono::steady_clock::now() < deadline)
    plan.enqueue(queue(), forward, early.buffers()).wait();
  REQUIRE_FALSE(is_general(plan));
  CHECK(before.steps.front().kernel.ends_with("general"));
  plan.enqueue(queue(), forward, late.buffers()).wait();
  expect_passed(late.judge(queue(), forward));
  expect_passed(early.judge(queue(), forward));
}

}  // namespace fftsmith::test
