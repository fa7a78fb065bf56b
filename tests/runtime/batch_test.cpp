// The batch at enqueue.

#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {
namespace {

/// The trial's buffers hold just that many members, between guards.
void expect_batches_right(Problem problem, const std::vector<std::size_t>& batches) {
  problem.options.only_direction = forward;
  const Plan plan = bake(problem);
  for (const std::size_t batch : batches) {
    CAPTURE(problem.transform.shape, problem.options.profile, batch);
    problem.transform.batch = batch;
    expect_passed(run_trial(queue(), plan, problem, forward));
  }
}

}  // namespace

TEST_CASE("An enqueue takes any part of the batch") {
  const Transform transform = GENERATE(
      Transform{.shape = {16}, .batch = 300},
      Transform{
          .shape = {4, 6}, .batch = 300, .input = {.strides = {1800, 300}, .batch_stride = 1}},
      Transform{.shape = {40},
                .axes = Axes::none(),
                .batch = 300,
                .input = {.strides = {300}, .batch_stride = 1},
                .output = {.strides = {300}, .batch_stride = 1}},
      Transform{.shape = {2, 5, 3}, .axes = {1}, .batch = 300, .output = {.batch_stride = -30}},
      Transform{.shape = {40}, .axes = Axes::none(), .batch = 300, .input = {.type = Scalar::int8}},
      Transform{.shape = {40},
                .axes = Axes::none(),
                .batch = 300,
                .output = {.strides = {300}, .batch_stride = 1}});
  expect_batches_right({transform, each_schedule()}, {1, 2, 7, 64, 257, 300});
}

TEST_CASE("A part of the batch keeps to a scratch cap, and to one spectrum") {
  Options options = each_tiny_profile();
  options.max_scratch_bytes = 4096;
  options.caller_scratch = true;
  const Transform transform{.shape = {60}, .batch = 11, .filter = Filter{{50}}};
  REQUIRE(outline(transform, options).steps.size() > 6);
  expect_batches_right({transform, options}, {1, 4, 5, 10, 11});
}

TEST_CASE("Kernels that pocl got wrong behind an early return are right") {
  const Options options{.schedule = Schedule::cooperative, .only_direction = forward};
  expect_right({{.shape = {11, 189},
                 .batch = 2,
                 .kind = Kind::dst2,
                 .precision = float64,
                 .placement = in_place,
                 .input = {.strides = {378, 2}}},
                options});
  expect_right({{.shape = {12}, .kind = Kind::dct2, .placement = in_place}, options});
}

TEST_CASE("A batch of 0 needs no buffers, and its event follows those that it waits for") {
  const Plan plan = bake(multi_pass_problem());
  cl::UserEvent gate(context());
  const cl::Event done(plan.enqueue(queue(), forward, {.batch = 0}, {gate}).release());
  CHECK(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE);
  gate.setStatus(CL_COMPLETE);
  done.wait();

  const std::vector<float> values = noise(2 * 96 * 3UL);
  const cl::Buffer data = upload(values);
  plan.enqueue(queue(), forward, {.input = data, .batch = 0}).wait();
  CHECK(download<float>(data) == values);
}

TEST_CASE("A batch that the plan or the buffers do not hold is refused") {
  const Plan plan = bake(multi_pass_problem());
  const cl::Buffer two = zeros(2 * 96 * 8UL);
  expect_error(ErrorCode::invalid_argument, "the batch is 4, but the plan was baked for at most 3",
               [&] { plan.enqueue(queue(), forward, {.input = two, .batch = 4}); });
  expect_error(ErrorCode::invalid_buffer, "holds 1536 bytes; 3 x 96 complex floats need 2304",
               [&] { plan.enqueue(queue(), forward, {.input = two, .batch = 3}); });
}

TEST_CASE("Another batch of the class compiles nothing, and shares the tables") {
  Problem problem{{.shape = {74}, .batch = 100}, each_tiny_profile()};
  const Plan first = bake(problem);
  for (const std::size_t batch : {64U, 333U}) {
    problem.transform.batch = batch;
    std::optional<Spy> spy(std::in_place);
    const Plan plan = bake(problem);
    CHECK(spy->builds == 0);
    CHECK(spy->allocated_bytes == plan.scratch_bytes());
    spy.reset();
    CHECK(to_json(plan.outline()) ==
          to_json(outline(device(), problem.transform, problem.options)));
    expect_passed(run_trial(queue(), plan, problem, forward));
  }
}

TEST_CASE("Plans that differ in more than their batch share no tables") {
  const Problem problem{{.shape = {12}, .batch = 100}, {.effort = Effort::quick}};
  const Plan first = bake(problem);
  std::vector others(6, problem);
  others[0].transform.forward_scale = 3;
  others[1].transform.norm = Norm::ortho;
  others[2].transform.input.batch_stride = 13;
  others[3].transform.kind = Kind::dct2;
  others[4].transform.placement = in_place;
  others[5].transform.input.shape = {7};
  for (const Problem& other : others) expect_right(other);
}

}  // namespace fftsmith::test
