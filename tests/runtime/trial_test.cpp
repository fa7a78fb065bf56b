// A check that cannot fail proves nothing, so each fault is staged here.

#include <algorithm>
#include <set>

#include "tests/runtime/fixture.hpp"
#include "tools/verify/random_problem.hpp"
#include "tools/verify/sweep.hpp"

namespace fftsmith::test {
namespace {

void overwrite_scalar(const BufferView& view, std::size_t scalar) {
  const float value = 0.5;
  queue().enqueueWriteBuffer(cl::Buffer(view.memory(), true), CL_TRUE, scalar * sizeof value,
                             sizeof value, &value);
}

}  // namespace

TEST_CASE("A trial notices each kind of fault") {
  const Problem problem{{.shape = {4}, .output = {{2}}}, {.profile = "gpu"}};
  Trial trial(context(), problem);
  const Buffers buffers = trial.buffers();
  bake(problem).enqueue(queue(), forward, buffers).wait();
  expect_passed(trial.judge(queue(), forward));

  const auto expect_fault = [&](const BufferView& view, std::size_t scalar, const char* words) {
    overwrite_scalar(view, scalar);
    const verify::Verdict verdict = trial.judge(queue(), forward);
    REQUIRE(verdict.faults.size() == 1);
    CHECK_THAT(verdict.faults.front(), ContainsSubstring(words));
  };
  const std::size_t first = 2 * buffers.output.offset();
  SECTION("a wrong value") { expect_fault(buffers.output, first, "times the bound"); }
  SECTION("a gap") { expect_fault(buffers.output, first + 2, "gap or guard"); }
  SECTION("the front guard") { expect_fault(buffers.output, first - 1, "gap or guard"); }
  SECTION("the back guard") { expect_fault(buffers.output, first + 14, "gap or guard"); }
  SECTION("the input") { expect_fault(buffers.input, first, "input to be kept"); }
  SECTION("no output") { CHECK_FALSE(Trial(context(), problem).judge(queue(), forward).passed()); }
}

TEST_CASE("A trial forgives a narrow output its own rounding and no more") {
  const Problem problem{{.shape = {1},
                         .axes = Axes::none(),
                         .kind = Kind::real,
                         .output = {.type = Scalar::int8, .scale = 0.01}}};
  Trial trial(context(), problem);
  const Buffers buffers = trial.buffers();
  const float input = download<float>(cl::Buffer(buffers.input.memory(), true))[problem.guard];
  const int excess = GENERATE(-1, 0, 1);
  const auto stored = static_cast<std::int8_t>(static_cast<int>(input * 100) + excess);
  queue().enqueueWriteBuffer(cl::Buffer(buffers.output.memory(), true), CL_TRUE, problem.guard, 1,
                             &stored);
  CHECK(trial.judge(queue(), forward).passed() == (excess == 0));
}

TEST_CASE("A check on the device passes the right plan and no other") {
  Problem problem{.transform = {.shape = {4}}, .options = {.profile = "gpu"}, .on_device = true};
  const Plan plan = expect_right(problem);
  problem.transform.forward_scale = 1.00001;
  CHECK_FALSE(run_trial(queue(), plan, problem, forward).passed());
}

TEST_CASE("Random problems are valid, varied and within their limits") {
  using enum verify::Feature;
  const verify::ProblemSpace space{
      .kinds = {Kind::complex, Kind::real_to_complex, Kind::complex_to_real, Kind::dst2},
      .features = {plain, types, padding, convolution, conversion},
      .max_length = 300,
      .max_elements = 2000,
      .options = {.profile = "gpu"}};
  std::set<Kind> kinds;
  std::set<std::size_t> ranks;
  for (std::uint64_t index = 0; index < 200; ++index) {
    const Problem problem = verify::random_problem(space, 1, index);
    const Transform& transform = problem.transform;
    CAPTURE(index);
    CHECK(verify::random_problem(space, 1, index).transform.shape == transform.shape);
    CHECK(std::ranges::max(transform.shape) <= space.max_length);
    CHECK(verify::product(transform.shape) * transform.batch <= *space.max_elements);
    CHECK_NOTHROW(outline(transform, problem.options));
    kinds.insert(transform.kind);
    ranks.insert(transform.shape.size());
  }
  CHECK(kinds.size() == space.kinds.size() + 1);
  CHECK(kinds.contains(Kind::real));
  CHECK(ranks.size() == 4);
}

TEST_CASE("Random problems in single precision suit a device that has no other") {
  const verify::ProblemSpace space{.kinds = {Kind::complex},
                                   .features = {verify::Feature::types},
                                   .precisions = {Precision::float32},
                                   .max_length = 30,
                                   .options = {.profile = "mali"}};
  for (std::uint64_t index = 0; index < 60; ++index) {
    CAPTURE(index);
    CHECK_NOTHROW(outline(verify::random_problem(space, 1, index).transform, space.options));
  }
}

TEST_CASE("The shards of a suite hold each problem once") {
  const verify::Suite suite{10, [](std::size_t place) { return Problem{.seed = place}; }};
  const std::size_t count = GENERATE(1U, 4U, 16U);
  std::multiset<std::uint64_t> seen;
  for (std::size_t index = 0; index < count; ++index) {
    const verify::Suite shard = suite.shard(index, count);
    for (std::size_t place = 0; place < shard.size; ++place) seen.insert(shard.at(place).seed);
  }
  CHECK(seen == std::multiset<std::uint64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

}  // namespace fftsmith::test
