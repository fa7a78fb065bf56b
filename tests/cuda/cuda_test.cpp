// These run on a card, and but for those marked [card] on the simulator too.

#include "fftsmith/cuda.h"
#include "fftsmith/error.hpp"
#include "os/library.hpp"
#include "runtime/driver/cuda/api.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/folder.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::test {
namespace {

using driver::cuda::api;
using tools::CudaBuffer;
using verify::Problem;
using verify::Trial;

constexpr Direction forward = Direction::forward;
constexpr Placement in_place = Placement::in_place;

/// Calls a function of the driver that the library has no use for.
template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  CAPTURE(name);
  REQUIRE(os::Library("libcuda.so.1").find<int(Arguments...)>(name)(arguments...) == 0);
}

/// The thread works in the primary context, as it would under CUDA's runtime.
struct OnDevice {
  static int checked_device() try {
    cuda::outline(0, {.shape = {2}});
    return 0;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cuda_failed) FAIL("There is no CUDA card: " << error.what());
    throw;
  }

  OnDevice() { call("cuCtxPushCurrent_v2", context.handle); }
  ~OnDevice() {
    for (const cuda::Stream stream : streams) api().cuStreamDestroy(stream);
    driver::cuda::ContextHandle ours = nullptr;
    api().cuCtxPopCurrent(&ours);
  }

  cuda::Stream new_stream() {
    call("cuStreamCreate", &streams.emplace_back(), driver::cuda::non_blocking_stream);
    return streams.back();
  }

  void finish() const {
    for (const cuda::Stream stream : streams) call("cuStreamSynchronize", stream);
  }

  [[nodiscard]] bool is_simulated() const { return context.name() == "Simulated CUDA"; }

  /// On a card: a large shared launch, two launches, and a small shared launch.
  [[nodiscard]] std::vector<Problem> sharing_problems() const {
    if (is_simulated())
      return {{{.shape = {256}, .batch = 3, .placement = in_place}, {.split_threshold = 16}}};
    const Transform large{.shape = {1 << 19}, .batch = 2, .placement = in_place};
    return {
        {large}, {large, {.share_launches = false}}, {{.shape = {65536}, .placement = in_place}}};
  }

  driver::cuda::Context context{checked_device()};
  std::vector<cuda::Stream> streams;
};

void expect_passed(const verify::Verdict& verdict) {
  CHECK(verdict.faults == std::vector<std::string>{});
}

std::vector<Trial> trials_of(Problem problem, std::size_t count) {
  std::vector<Trial> trials;
  for (problem.seed = 0; problem.seed < count; ++problem.seed)
    trials.emplace_back(std::nullopt, problem);
  return trials;
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  call("cuMemGetInfo_v2", &free, &total);
  return free;
}

TEST_CASE_METHOD(OnDevice, "Pointers serve in place, with negative strides and for filters",
                 "[cuda]") {
  for (const Transform& transform : std::vector<Transform>{
           {.shape = {16}, .batch = 3, .kind = Kind::real_to_complex, .placement = in_place},
           {.shape = {8}, .batch = 5, .input = {.strides = {-1}, .planar = true}},
           {.shape = {8}, .filter = Filter{.shape = {8}, .mode = ConvolutionMode::circular}}})
    expect_passed(verify::run_trial({}, {.transform = transform, .input_offset = 3}));
}

TEST_CASE_METHOD(OnDevice, "A cluster takes in one pass what outgrows a group", "[cuda]") {
  const std::vector<Transform> small{{.shape = {1024}, .batch = 600, .placement = in_place}};
  const std::vector<Transform> large{
      {.shape = {32768}, .batch = 40, .placement = in_place},
      {.shape = {16384}, .batch = 40, .precision = Precision::float64},
      {.shape = {240, 300}, .batch = 40, .kind = Kind::complex_to_real},
      {.shape = {256, 256}, .batch = 40, .kind = Kind::dct2, .output = {.type = Scalar::float16}},
      {.shape = {131072}, .batch = 20, .placement = in_place}};
  if (!is_simulated() && cuda::outline(0, {.shape = {2}}).split_threshold < 16384) return;
  for (const Transform& transform : is_simulated() ? small : large) {
    const Problem problem{transform,
                          {.max_scratch_bytes = 0,
                           .max_local_bytes = is_simulated() ? 6000 : SIZE_MAX,
                           .share_launches = false}};
    const Outline planned = cuda::outline(0, transform, problem.options);
    REQUIRE(planned.steps.size() == 1);
    CHECK_THAT(planned.steps.front().summary, ContainsSubstring("In clusters of"));
    expect_passed(verify::run_trial({}, problem));
  }
}

TEST_CASE_METHOD(OnDevice, "Streams share a plan's scratch and counters, and allocate nothing",
                 "[cuda]") {
  while (streams.size() < 6) new_stream();
  for (const Problem& problem : sharing_problems()) {
    std::vector<Trial> trials = trials_of(problem, 12);
    std::optional plan = cuda::bake(0, problem.transform, problem.options);
    REQUIRE(plan->scratch_bytes() > 0);
    const std::size_t before = free_bytes();
    for (std::size_t i = 0; i < trials.size(); ++i)
      plan->enqueue(streams[i % streams.size()], forward, trials[i].pointers());
    // Other processes may be using a card.
    if (is_simulated()) CHECK(free_bytes() == before);
    plan.reset();
    finish();
    for (Trial& trial : trials) expect_passed(trial.judge({}, forward));
  }
}

TEST_CASE_METHOD(OnDevice, "Graphs outlive their plan, and are replayed beside each other",
                 "[cuda]") {
  while (streams.size() < 3) new_stream();
  for (Problem problem : sharing_problems()) {
    problem.transform.norm = Norm::ortho;
    std::vector<Trial> trials = trials_of(problem, 5);
    std::optional plan = cuda::bake(0, problem.transform, problem.options);
    std::array<void*, 2> instances{};
    for (std::size_t i = 0; i < instances.size(); ++i) {
      void* graph = nullptr;
      call("cuStreamBeginCapture_v2", streams[0], 0);
      for (const std::size_t trial : {2 * i, 2 * i + 1})
        plan->enqueue(streams[0], forward, trials[trial].pointers());
      call("cuStreamEndCapture", streams[0], &graph);
      call("cuGraphInstantiateWithFlags", &instances[i], graph, std::uint64_t{0});
      call("cuGraphDestroy", graph);
    }
    plan->enqueue(streams[2], forward, trials.back().pointers());
    plan.reset();
    for (std::size_t i = 0; i < instances.size(); ++i)
      call("cuGraphLaunch", instances[i], streams[i]);
    finish();
    for (Trial& trial : trials) expect_passed(trial.judge({}, forward));

    // Four more transforms are the identity, with their rounding.
    for (int replay = 0; replay < 4; ++replay) call("cuGraphLaunch", instances[0], streams[1]);
    finish();
    CHECK(trials.front().judge({}, forward).error < 3);
    for (void* instance : instances) call("cuGraphExecDestroy", instance);
    const std::size_t held = free_bytes();
    cuda::outline(0, problem.transform);
    if (is_simulated()) CHECK(free_bytes() > held);
  }
}

TEST_CASE_METHOD(OnDevice, "Wrong pointers and devices are refused by name", "[cuda]") {
  const cuda::Plan plan = cuda::bake(0, {.shape = {64}, .batch = 16});
  constexpr std::size_t bytes = 8192;
  const CudaBuffer input(bytes);
  const CudaBuffer output(2 * bytes);
  std::vector<std::byte> on_host(bytes);
  const auto [buffers, words] = GENERATE_REF(
      table<int, std::string>({{0, "does not point to CUDA's"},
                               {1, "holds 8184 bytes; 16 x 64 complex floats need 8192"},
                               {2, "overlap"},
                               {3, "not aligned to 8"},
                               {4, "output buffer is missing"}}));
  const std::array<cuda::Buffers, 5> wrong{{{on_host.data(), output.data()},
                                            {input.data() + 8, output.data()},
                                            {output.data(), output.data() + bytes - 8},
                                            {input.data(), output.data() + 4},
                                            {input.data()}}};
  CHECK_THROWS_WITH(plan.enqueue(nullptr, forward, wrong.at(static_cast<std::size_t>(buffers))),
                    ContainsSubstring(words));
  plan.enqueue(nullptr, forward, {output.data(), output.data() + bytes});
  CHECK_THROWS_WITH(cuda::bake(999, {.shape = {2}}), ContainsSubstring("no CUDA device 999"));
}

TEST_CASE_METHOD(OnDevice, "The C interface bakes and enqueues", "[cuda]") {
  Trial trial(std::nullopt, {{.shape = {64}, .batch = 9}});
  const std::size_t length = 64;
  fftsmith_transform* transform = nullptr;
  fftsmith_cuda_plan* plan = nullptr;
  REQUIRE(fftsmith_transform_create(1, &length, &transform) == FFTSMITH_SUCCESS);
  REQUIRE(fftsmith_transform_set_batch(transform, 16) == FFTSMITH_SUCCESS);
  REQUIRE(fftsmith_cuda_bake(0, transform, nullptr, &plan) == FFTSMITH_SUCCESS);
  const fftsmith_cuda_buffer output{FFTSMITH_BUFFER_OUTPUT, trial.pointers().output};
  const fftsmith_cuda_buffer input{FFTSMITH_BUFFER_INPUT, trial.pointers().input};
  const std::array buffers{output, input, output};
  CHECK(fftsmith_cuda_enqueue(plan, nullptr, FFTSMITH_FORWARD, 3, buffers.data()) ==
        FFTSMITH_INVALID_ARGUMENT);
  CHECK(fftsmith_cuda_enqueue_filter(plan, nullptr, 2, buffers.data()) ==
        FFTSMITH_INVALID_ARGUMENT);
  CHECK(fftsmith_cuda_enqueue_batch(plan, nullptr, FFTSMITH_FORWARD, 9, 2, buffers.data()) ==
        FFTSMITH_SUCCESS);
  expect_passed(trial.judge({}, forward));
  const fftsmith_outline* outline = nullptr;
  REQUIRE(fftsmith_cuda_plan_outline(plan, FFTSMITH_FORWARD, &outline) == FFTSMITH_SUCCESS);
  CHECK(outline->output_bytes == 8192);
  fftsmith_outline_destroy(outline);
  fftsmith_cuda_plan_destroy(plan);
  fftsmith_transform_destroy(transform);
}

TEST_CASE_METHOD(OnDevice, "Every effort works, and so does the cache on disk", "[cuda][card]") {
  const Folder folder;
  for (const Effort effort :
       {Effort::quick, Effort::adaptive, Effort::measure, Effort::estimate, Effort::estimate}) {
    expect_passed(verify::run_trial(
        {}, {{.shape = {90, 191}, .batch = 5},
             {.effort = effort, .budget_seconds = 1, .cache_directory = folder.path.string()}}));
  }
}

TEST_CASE_METHOD(OnDevice, "Launches that overlap see what those before them wrote",
                 "[cuda][card]") {
  const Transform transform =
      GENERATE(Transform{.shape = {4096}}, Transform{.shape = {256, 256}},
               Transform{.shape = {32768}, .batch = 40}, Transform{.shape = {96, 96, 96}});
  const cuda::Plan plan = cuda::bake(0, transform);
  const std::size_t bytes = plan.outline().input_bytes;
  std::vector<float> values(bytes / sizeof(float));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * 7919 % 1013);
  const CudaBuffer one(bytes);
  const CudaBuffer other(bytes);
  const auto after_round_trips = [&](bool waits) {
    one.write(std::as_bytes(std::span(values)));
    for (int trip = 0; trip < 2000; ++trip) {
      plan.enqueue(nullptr, forward, {one.data(), other.data()});
      if (waits) one.finish();
      plan.enqueue(nullptr, Direction::inverse, {other.data(), one.data()});
      if (waits) one.finish();
    }
    std::vector<std::byte> result(bytes);
    one.read(0, result);
    return result;
  };
  CHECK((after_round_trips(false) == after_round_trips(true)));
}

}  // namespace
}  // namespace fftsmith::test
