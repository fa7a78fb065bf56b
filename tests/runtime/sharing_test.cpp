// Steps that share a launch. Under "tiny-shared", small problems fall into slices and rings.

#include <algorithm>
#include <future>

#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {
namespace {

/// A CPU shares launches only where they need no barriers.
Options sharing(Schedule schedule) {
  Options options{.schedule = schedule, .only_direction = forward, .profile = "tiny-shared"};
  if (device().getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU) options.max_group_size = 1;
  return options;
}

Options each_sharing_schedule() {
  return sharing(GENERATE(Schedule::cooperative, Schedule::lanes));
}

bool shares(const Plan& plan) {
  return std::ranges::any_of(plan.outline().steps, &StepOutline::shares_launch);
}

const Transform through_a_ring{
    .shape = {96}, .batch = 100, .placement = in_place, .norm = Norm::ortho};

/// Four unitary transforms in place are the identity, and each reads other values than the one
/// before, so a stale or missing value stays wrong. Two queues do so at once with one plan.
void stress(const Problem& problem, int rounds, int launches_in_round) {
  const Plan plan = bake(problem);
  REQUIRE(shares(plan));
  const std::vector<float> start = noise(plan.outline().input_bytes / sizeof(float));
  const auto round = [&](const cl::CommandQueue& own) {
    const cl::Buffer data = upload(start);
    for (int i = 0; i < launches_in_round; ++i) plan.enqueue_without_event(own, forward, {data});
    own.finish();
    return download<float>(data);
  };
  const cl::CommandQueue other(context(), device());
  const std::vector<float> first = round(queue());
  CHECK(std::ranges::equal(first, start, [](float a, float b) { return std::abs(a - b) < 1e-3; }));
  for (int done = 0; done < rounds; done += 2) {
    std::future<std::vector<float>> beside = std::async(std::launch::async, round, other);
    const bool is_same = round(queue()) == first;
    REQUIRE((beside.get() == first && is_same));
  }
}

}  // namespace

TEST_CASE("Splits, arrays, real transforms, Bluestein and convolutions share a launch") {
  const Transform transform = GENERATE(
      Transform(through_a_ring), Transform{.shape = {20, 24}},
      Transform{.shape = {20, 30}, .batch = 30, .kind = Kind::real_to_complex},
      Transform{.shape = {67}, .batch = 40},
      Transform{.shape = {128}, .batch = 50, .filter = Filter{{128}, ConvolutionMode::circular}});
  const Problem problem{transform, each_sharing_schedule()};
  const Plan plan = expect_right(problem);
  CHECK(plan.outline().steps.size() > 1);
  const Spy spy;
  const Outline& baked = plan.outline();
  const cl::Buffer input = zeros(baked.input_bytes);
  const cl::Buffer output = transform.placement == in_place ? input : zeros(baked.output_bytes);
  const cl::Buffer spectrum = transform.filter ? zeros(baked.spectrum_bytes) : cl::Buffer();
  plan.enqueue(queue(), forward, {.input = input, .output = output, .spectrum = spectrum}).wait();
  CHECK(spy.launches == 1);
}

TEST_CASE("Counters are right for any batch, on any queues, whoever owns the scratch") {
  Problem problem{through_a_ring, each_sharing_schedule()};
  problem.options.caller_scratch = GENERATE(false, true);
  const Plan plan = bake(problem);
  REQUIRE(shares(plan));
  const std::vector<cl::CommandQueue> queues{
      queue(),
      {context(), device()},
      {context(), device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}};

  // The gate lets more enqueues loose at once than there are sets of counters.
  cl::UserEvent gate(context());
  std::vector<Trial> trials;
  for (problem.seed = 0; problem.seed < 210; ++problem.seed) {
    problem.transform.batch = 1 + problem.seed * 37 % through_a_ring.batch;
    Buffers buffers = trials
                          .emplace_back(context(), problem,
                                        problem.options.caller_scratch ? plan.scratch_bytes() : 0)
                          .buffers();
    buffers.batch = problem.transform.batch;
    plan.enqueue_without_event(queues[problem.seed % queues.size()], forward, buffers, {gate});
  }
  gate.setStatus(CL_COMPLETE);
  for (const cl::CommandQueue& one : queues) one.finish();
  for (Trial& trial : trials) expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("A shared launch gives the same bits again and again") {
  stress({through_a_ring, each_sharing_schedule()}, 4, 200);
}

TEST_CASE("A million shared launches give the same bits", "[.stress]") {
  stress({{.shape = {32, 32}, .placement = in_place, .norm = Norm::ortho},
          sharing(Schedule::cooperative)},
         1000, 1000);
  stress({through_a_ring, sharing(Schedule::cooperative)}, 100, 1000);
}

TEST_CASE("Shared launches of a GPU's own sizes give the same bits", "[.stress][gpu]") {
  stress({{.shape = {256, 256}, .placement = in_place, .norm = Norm::ortho}}, 200, 1000);
  stress({{.shape = {65536}, .batch = 200, .placement = in_place, .norm = Norm::ortho}}, 8, 1000);
}

}  // namespace fftsmith::test
