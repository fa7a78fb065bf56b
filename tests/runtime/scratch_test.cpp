#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {

TEST_CASE("A plan allocates what it reports and no more") {
  Problem problem = multi_pass_problem();
  problem.options.caller_scratch = GENERATE(false, true);
  const Outline planned = outline(device(), problem.transform, problem.options);
  REQUIRE(planned.scratch_bytes > 0);
  const std::size_t callers = problem.options.caller_scratch ? planned.scratch_bytes : 0;
  Trial trial(context(), problem, callers);

  Spy spy;
  const Plan plan = bake(problem);
  spy.launches = 0;
  plan.enqueue(queue(), forward, trial.buffers()).wait();
  CHECK(plan.scratch_bytes() == planned.scratch_bytes);
  CHECK(spy.allocated_bytes == planned.table_bytes + planned.scratch_bytes - callers);
  CHECK(spy.launches == planned.steps.size());
  expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("Further queues have one more copy of a small scratch between them, within the cap") {
  Problem problem = multi_pass_problem();
  const std::size_t bytes = outline(problem.transform, problem.options).scratch_bytes;
  const std::size_t copies = GENERATE(1U, 2U);
  problem.options.max_scratch_bytes = (copies + 1) * bytes - 1;
  const Plan plan = bake(problem);
  std::vector<Trial> trials;
  for (problem.seed = 0; problem.seed < 4; ++problem.seed) trials.emplace_back(context(), problem);

  const Spy spy;
  cl::UserEvent gate(context());
  std::vector<Event> done;
  done.reserve(trials.size());
  for (const Trial& trial : trials)
    done.push_back(
        plan.enqueue(cl::CommandQueue(context(), device()), forward, trial.buffers(), {gate}));
  gate.setStatus(CL_COMPLETE);
  CHECK(spy.allocated_bytes == (copies - 1) * bytes);
  for (const Event& event : done) event.wait();
  for (Trial& trial : trials) expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("A large real transform in place hides no memory") {
  const Spy spy;
  const Outline baked =
      bake({{.shape = {8192, 8192}, .kind = Kind::real_to_complex, .placement = in_place}})
          .outline();
  const std::size_t counters =
      std::ranges::any_of(baked.steps, &StepOutline::shares_launch) ? 32 << 10 : 0;
  CHECK(spy.allocated_bytes == baked.table_bytes + baked.scratch_bytes + counters);
  CHECK(spy.allocated_bytes <= baked.output_bytes + baked.output_bytes / 100);
}

TEST_CASE("Scratch is reported exactly") {
  Problem problem = multi_pass_problem();
  problem.options.caller_scratch = true;
  const Plan plan = bake(problem);
  const cl::Buffer data = upload(noise(plan.outline().input_bytes / sizeof(float)));
  const cl::Buffer scratch = zeros(plan.scratch_bytes());
  plan.enqueue(queue(), forward, {.input = data, .scratch = scratch}).wait();
  CHECK(download<float>(scratch).back() != 0);
}

TEST_CASE("With no scratch, a split transform in place transposes in place") {
  Options options = each_tiny_profile();
  options.max_scratch_bytes = 0;
  // A square, and 6 squares of 5 x 5.
  const std::size_t length = GENERATE(144U, 150U);
  const Spy spy;
  const Problem problem{{.shape = {length}, .batch = 2, .placement = in_place}, options};
  const Outline baked = bake(problem).outline();
  CHECK(baked.scratch_bytes == 0);
  CHECK(baked.steps.size() > 2);
  CHECK(spy.allocated_bytes == baked.table_bytes);
  expect_right(problem);
}

TEST_CASE("A batch that passes the scratch cap is worked through in pieces") {
  const Transform transform = GENERATE(
      Transform{.shape = {60}, .batch = 5, .placement = in_place, .input = {.batch_stride = 64}},
      Transform{.shape = {128},
                .batch = 5,
                .kind = Kind::complex_to_real,
                .output = {.batch_stride = -130}});
  Options options{.profile = "tiny-cpu"};
  const Outline whole = outline(device(), transform, options);
  options.max_scratch_bytes = whole.scratch_bytes * 3 / 5;
  const Outline pieces = expect_right({transform, options}).outline();
  CHECK(pieces.scratch_bytes <= *options.max_scratch_bytes);
  CHECK(pieces.steps.size() >= 2 * whole.steps.size());
}

TEST_CASE("Every 5-smooth length has a plan without scratch") {
  Options options = each_tiny_profile();
  options.max_scratch_bytes = 0;
  constexpr std::size_t limit = 3000;
  for (std::size_t twos = 1; twos <= limit; twos *= 2) {
    for (std::size_t threes = twos; threes <= limit; threes *= 3) {
      for (std::size_t length = threes; length <= limit; length *= 5) {
        CAPTURE(length);
        CHECK(outline({.shape = {length}, .placement = in_place}, options).scratch_bytes == 0);
      }
    }
  }
}

TEST_CASE("A cap on scratch is met or refused") {
  Problem problem = multi_pass_problem();
  const std::size_t wanted = outline(problem.transform, problem.options).scratch_bytes;
  problem.options.max_scratch_bytes = wanted;
  CHECK(outline(problem.transform, problem.options).scratch_bytes == wanted);
  problem.options.max_scratch_bytes = wanted - 1;
  CHECK(outline(problem.transform, problem.options).scratch_bytes < wanted);

  problem.transform.shape = {1019};
  problem.options.max_scratch_bytes = 64;
  const Spy spy;
  expect_error(ErrorCode::does_not_fit, "scratch", [&] { bake(problem); });
  CHECK(spy.allocated_bytes == 0);
}

}  // namespace fftsmith::test
