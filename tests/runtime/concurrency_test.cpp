#include <future>
#include <latch>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

cl::CommandQueue out_of_order_queue() {
  return {context(), device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
}

bool is_complete(const Event& event) {
  return cl::Event(event.get(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

/// Starts the threads together. Catch2 is not thread-safe, so their verdicts are judged here.
void expect_passed_in_threads(std::ptrdiff_t count,
                              const std::function<verify::Verdict(std::uint64_t seed)>& work) {
  std::latch start(count);
  std::vector<std::future<verify::Verdict>> threads(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::async(std::launch::async, [&, i] {
      start.arrive_and_wait();
      return work(1000 * i);
    });
  }
  for (auto& thread : threads) expect_passed(thread.get());
}

}  // namespace

TEST_CASE("A transform waits for its list, and one event covers all of it") {
  const Problem problem = multi_pass_problem();
  const cl::CommandQueue unordered = out_of_order_queue();
  const Plan plan = bake(problem);
  REQUIRE(plan.outline().steps.size() > 1);
  Trial trial(context(), problem);
  const cl::Buffer data(trial.buffers().input.memory(), true);

  // The input arrives late, so a step that does not wait for it transforms zeros.
  const std::vector<char> input = download<char>(data);
  queue().enqueueWriteBuffer(data, CL_TRUE, 0, input.size(),
                             std::vector<char>(input.size()).data());
  cl::UserEvent gate(context());
  const std::vector<cl::Event> after_gate{gate};
  cl::Event written;
  unordered.enqueueWriteBuffer(data, CL_FALSE, 0, input.size(), input.data(), &after_gate,
                               &written);

  const Event done =
      plan.enqueue(unordered, forward, trial.buffers(), std::vector<cl::Event>{gate, written});
  unordered.flush();
  CHECK_FALSE(is_complete(done));
  gate.setStatus(CL_COMPLETE);
  done.wait();
  expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("Enqueues on an out-of-order queue do not mix up the plan's scratch") {
  Problem problem = multi_pass_problem();
  const cl::CommandQueue unordered = out_of_order_queue();
  const Plan plan = bake(problem);
  cl::UserEvent gate(context());
  std::vector<Trial> trials;
  for (problem.seed = 0; problem.seed < 20; ++problem.seed) {
    plan.enqueue(unordered, forward, trials.emplace_back(context(), problem).buffers(), {gate});
  }
  gate.setStatus(CL_COMPLETE);
  unordered.finish();
  for (Trial& trial : trials) expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("A plan is baked, enqueued and destroyed while its queue is held up") {
  const Problem problem = multi_pass_problem();
  Trial trial(context(), problem);
  cl::UserEvent gate(context());
  const std::vector<cl::Event> after_gate{gate};
  queue().enqueueBarrierWithWaitList(&after_gate);
  const Event done = bake(problem).enqueue(queue(), forward, trial.buffers());
  CHECK_FALSE(is_complete(done));
  gate.setStatus(CL_COMPLETE);
  done.wait();
  expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("Five threads bake one shape at once") {
  expect_passed_in_threads(5, [](std::uint64_t seed) {
    return run_trial({context(), device()}, Problem{.transform = {.shape = {24}}, .seed = seed});
  });
}

TEST_CASE("Four threads enqueue one multi-pass plan on four queues") {
  Problem problem = multi_pass_problem();
  problem.options.caller_scratch = GENERATE(false, true);
  const Plan plan = bake(problem);
  expect_passed_in_threads(4, [&](std::uint64_t seed) {
    const cl::CommandQueue own(context(), device());
    Problem mine = problem;
    verify::Verdict verdict;
    for (mine.seed = seed; mine.seed < seed + 50 && verdict.passed(); ++mine.seed) {
      verdict = run_trial(own, plan, mine, forward);
    }
    return verdict;
  });
}

}  // namespace fftsmith::test
