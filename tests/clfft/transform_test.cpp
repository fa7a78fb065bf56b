// Baking and enqueueing. Plans are reused within a case, because each bake compiles.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <future>

#include "tests/clfft/run.hpp"
#include "tests/support/catch.hpp"

using namespace fftsmith;

namespace {

size_t temporary_bytes(clfftPlanHandle plan) {
  size_t bytes = 0;
  REQUIRE(clfftGetTmpBufSize(plan, &bytes) == CLFFT_SUCCESS);
  return bytes;
}

/// Runs `work` on four threads at once, each with a queue of its own, and gathers the faults.
Faults on_four_queues(const Client& client, const auto& work) {
  std::vector<std::future<Faults>> threads(4);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, work, cl::CommandQueue(client.context, client.device));
  }
  Faults all;
  for (auto& thread : threads) std::ranges::copy(thread.get(), std::back_inserter(all));
  return all;
}

const Transform small{.shape = {8}, .placement = Placement::in_place};
const Transform long_in_place{.shape = {1 << 18}, .placement = Placement::in_place};

}  // namespace

TEST_CASE_METHOD(Client, "clFFT: Enqueue bakes a prime length, and the default 1/N is exact") {
  const auto plan = create({17});
  clfftSetPlanPrecision(plan, CLFFT_DOUBLE);
  clfftSetPlanBatchSize(plan, 0);
  clfftSetPlanDistance(plan, 0, 0);
  Run run(queue,
          {.shape = {17}, .precision = Precision::float64, .placement = Placement::in_place});
  cl_mem ignored = nullptr;
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_BACKWARD, 0, &queue(), 0, nullptr, nullptr,
                                run.inputs.data(), &ignored, nullptr) == CLFFT_SUCCESS);
  CHECK(run.faults(Direction::inverse) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: Bake removes unit axes, and a setter un-bakes") {
  const auto plan = create({1, 8, 1});
  REQUIRE(bake(plan) == CLFFT_SUCCESS);
  Sizes lengths(2);
  CHECK(clfftGetPlanLength(plan, CLFFT_2D, lengths.data()) == CLFFT_INVALID_ARG_INDEX);
  CHECK(get_sizes(clfftGetPlanLength, plan, CLFFT_1D) == Sizes{8});
  CHECK(clfftBakePlan(plan, 1, nullptr, nullptr, nullptr) == CLFFT_SUCCESS);
  CHECK(clfftSetPlanDim(plan, ENDDIMENSION) == CLFFT_NOTIMPLEMENTED);
  CHECK(temporary_bytes(plan) == 0);
  CHECK(faults_of(plan, queue, small) == Faults{});

  clfftSetPlanBatchSize(plan, 1);
  CHECK(clfftGetTmpBufSize(plan, lengths.data()) == CLFFT_INVALID_OPERATION);
  clfftSetPlanBatchSize(plan, 3);
  clfftSetPlanScale(plan, CLFFT_FORWARD, 0.25);
  CHECK(faults_of(
            plan, queue,
            {.shape = {8}, .batch = 3, .placement = Placement::in_place, .forward_scale = 0.25}) ==
        Faults{});

  clfftSetLayout(plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR);
  CHECK(faults_of(plan, queue,
                  {.shape = {8},
                   .batch = 3,
                   .placement = Placement::in_place,
                   .forward_scale = 0.25,
                   .input = {.planar = true}}) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: Enqueue refuses mistakes and leaves the plan usable") {
  const auto plan = create({8});
  Run run(queue, small);
  const auto enqueue = [&](cl::CommandQueue on, cl_mem* inputs, cl_uint queues = 1,
                           cl_uint waits = 0) {
    return clfftEnqueueTransform(plan, CLFFT_FORWARD, queues, &on(), waits, nullptr, nullptr,
                                 inputs, nullptr, nullptr);
  };
  cl::Buffer one_short(context, CL_MEM_READ_WRITE, 7 * sizeof(cl_float2));
  cl::Buffer foreign(cl::Context(device), CL_MEM_READ_WRITE, 8 * sizeof(cl_float2));
  cl_mem none = nullptr;
  CHECK(run.enqueue(plan, clfftDirection{}) == CLFFT_INVALID_ARG_VALUE);
  CHECK(enqueue(queue, nullptr) == CLFFT_INVALID_HOST_PTR);
  CHECK(enqueue(queue, &none) == CLFFT_INVALID_MEM_OBJECT);
  CHECK(enqueue(queue, &one_short()) == CLFFT_INVALID_BUFFER_SIZE);
  CHECK(enqueue(queue, &foreign()) == CLFFT_INVALID_CONTEXT);
  CHECK(enqueue(queue, run.inputs.data(), 2) == CLFFT_NOTIMPLEMENTED);
  CHECK(enqueue(queue, run.inputs.data(), 1, 1) == CLFFT_INVALID_EVENT_WAIT_LIST);
  CHECK(enqueue({cl::Context(device), device}, run.inputs.data()) == CLFFT_INVALID_CONTEXT);
  CHECK(run.enqueue(plan) == CLFFT_SUCCESS);
  CHECK(run.faults() == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: partial results may pass through a write-only output") {
  constexpr std::size_t length = 1 << 20;
  const auto plan = create({length});
  clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
  std::vector<cl_float2> values(length);
  values.front().s[0] = 1;
  cl::Buffer impulse(context, CL_MEM_COPY_HOST_PTR, length * sizeof(cl_float2), values.data());
  cl::Buffer output(context, CL_MEM_WRITE_ONLY, length * sizeof(cl_float2));
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue(), 0, nullptr, nullptr, &impulse(),
                                &output(), nullptr) == CLFFT_SUCCESS);
  queue.enqueueReadBuffer(output, CL_TRUE, 0, length * sizeof(cl_float2), values.data());
  CHECK(values.back().s[0] == 1);
}

TEST_CASE_METHOD(Client, "clFFT: nothing waits, and queued work outlives Teardown") {
  cl::UserEvent gate(context);
  const std::vector<cl::Event> waits{gate};
  Run run(queue, small);
  cl::CommandQueue blocked(context, device);
  blocked.enqueueBarrierWithWaitList(&waits);
  clfftPlanHandle plan = create({8});
  REQUIRE(clfftBakePlan(plan, 1, &blocked(), nullptr, nullptr) == CLFFT_SUCCESS);

  cl::Event done;
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue(), 1, &gate(), &done(),
                                run.inputs.data(), nullptr, nullptr) == CLFFT_SUCCESS);
  queue.flush();
  CHECK(clfftDestroyPlan(&plan) == CLFFT_SUCCESS);
  CHECK(clfftTeardown() == CLFFT_SUCCESS);
  CHECK(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  done.wait();
  CHECK(run.faults() == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: threads can bake one new shape together") {
  const auto original = create({8});
  CHECK(on_four_queues(*this, [&](const cl::CommandQueue& own) {
          clfftPlanHandle plan = 0;
          clfftCopyPlan(&plan, context(), original);
          return faults_of(plan, own, small);
        }) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: the layouts fix a real transform's direction and scale") {
  const bool forward = GENERATE(true, false);
  Transform transform{.shape = {9},
                      .batch = 2,
                      .kind = forward ? Kind::real_to_complex : Kind::complex_to_real,
                      .norm = Norm::none,
                      .forward_scale = 2,
                      .inverse_scale = 0.5};
  (forward ? transform.output : transform.input) = {.batch_stride = 9, .planar = !forward};
  Run run(queue, transform);
  REQUIRE(run.enqueue(describe(transform), forward ? CLFFT_BACKWARD : CLFFT_FORWARD) ==
          CLFFT_SUCCESS);
  CHECK(run.faults(forward ? Direction::forward : Direction::inverse) == Faults{});
}

TEST_CASE_METHOD(Client,
                 "clFFT: a transposed result, out of place and with one buffer for both sides") {
  Transform transform{.shape = {32, 64}};
  const auto plan = describe(transform);
  clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED);
  transform.output.strides = {1, 32};
  CHECK(faults_of(plan, queue, transform) == Faults{});
  CHECK(get_sizes(clfftGetPlanOutStride, plan, CLFFT_2D) == Sizes{1, 64});

  transform.placement = Placement::in_place;
  Run run(queue, transform);
  run.outputs = run.inputs;
  REQUIRE(run.enqueue(plan) == CLFFT_SUCCESS);
  CHECK(run.faults() == Faults{});

  clfftSetResultLocation(plan, CLFFT_INPLACE);
  CHECK(faults_of(plan, queue, transform) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: the temporary buffer is the caller's or the plan's") {
  const auto plan = describe(long_in_place);
  REQUIRE(bake(plan) == CLFFT_SUCCESS);
  const size_t bytes = temporary_bytes(plan);
  REQUIRE(bytes > 0);

  Run run(queue, long_in_place);
  const cl::Buffer too_small(context, CL_MEM_READ_WRITE, bytes - 1);
  const cl::Buffer temporary(context, CL_MEM_READ_WRITE, bytes);
  CHECK(run.enqueue(plan, CLFFT_FORWARD, too_small()) == CLFFT_INVALID_BUFFER_SIZE);
  CHECK(run.enqueue(plan, CLFFT_FORWARD, temporary()) == CLFFT_SUCCESS);
  CHECK(run.faults() == Faults{});

  // The gate holds the first user of the plan's own buffer back, and so must hold the second.
  cl::UserEvent gate(context);
  cl::CommandQueue other(context, device);
  Run first(queue, long_in_place);
  Run second(other, long_in_place);
  cl::Event second_done;
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue(), 1, &gate(), nullptr,
                                first.inputs.data(), nullptr, nullptr) == CLFFT_SUCCESS);
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &other(), 0, nullptr, &second_done(),
                                second.inputs.data(), nullptr, nullptr) == CLFFT_SUCCESS);
  other.flush();
  Run bystander(cl::CommandQueue(context, device), long_in_place);
  CHECK(bystander.enqueue(plan, CLFFT_FORWARD, temporary()) == CLFFT_SUCCESS);
  CHECK(bystander.faults() == Faults{});
  CHECK(second_done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  CHECK(first.faults() == Faults{});
  CHECK(second.faults() == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: CLFFT_REQUEST_LIB_NOMEMALLOC does without a temporary buffer") {
  setenv("CLFFT_REQUEST_LIB_NOMEMALLOC", "0", 1);
  clfftSetup(nullptr);
  unsetenv("CLFFT_REQUEST_LIB_NOMEMALLOC");
  const auto plan = describe(long_in_place);
  CHECK(faults_of(plan, queue, long_in_place) == Faults{});
  CHECK(temporary_bytes(plan) == 0);

  const auto long_prime = create({100003});
  CHECK(bake(long_prime) == CLFFT_SUCCESS);
  CHECK(temporary_bytes(long_prime) > 0);
  clfftSetup(nullptr);
}

TEST_CASE_METHOD(Client, "clFFT: CLFFT_CACHE_PATH keeps programs on disk") {
  const std::filesystem::path folder = std::filesystem::current_path() / "clfft_cache";
  std::filesystem::remove_all(folder);
  setenv("CLFFT_CACHE_PATH", folder.c_str(), 1);
  clfftSetup(nullptr);
  unsetenv("CLFFT_CACHE_PATH");
  CHECK(bake(create({8})) == CLFFT_SUCCESS);
  clfftTeardown();
  clfftSetup(nullptr);
  CHECK(std::filesystem::remove_all(folder) == 2);  // The folder and one entry.
}

TEST_CASE_METHOD(Client, "clFFT: CLFFT_DUMP_PROGRAMS writes each new program") {
  namespace fs = std::filesystem;
  const fs::path home = fs::current_path();
  const fs::path folder = home / "clfft_dumps";
  fs::remove_all(folder);
  fs::create_directory(folder);
  fs::current_path(folder);
  clfftSetupData setup{.major = 2, .minor = 12, .patch = 2, .debugFlags = CLFFT_DUMP_PROGRAMS};
  clfftSetup(&setup);
  clfftSetup(nullptr);

  clfftPlanHandle plan = create({8});
  CHECK(bake(plan) == CLFFT_SUCCESS);
  CHECK(fs::file_size("clfft.kernel.Stockham1.cl") > 0);
  clfftDestroyPlan(&plan);

  // Nothing can be written to a folder that is gone.
  fs::remove_all(folder);
  CHECK(bake(create({8})) == CLFFT_SUCCESS);
  clfftTeardown();
  CHECK(bake(create({8})) == CLFFT_FILE_CREATE_FAILURE);

  fs::current_path(home);
  clfftInitSetupData(&setup);
  clfftSetup(&setup);
}

// Hidden, because it needs a platform with two devices.
TEST_CASE_METHOD(Client, "clFFT: a plan runs only on the device of its bake", "[.devices]") {
  std::vector<cl::Device> devices;
  cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  REQUIRE(devices.size() >= 2);
  context = cl::Context(devices);
  queue = cl::CommandQueue(context, devices[0]);
  const cl::CommandQueue other(context, devices[1]);
  const auto plan = create({8});
  REQUIRE(bake(plan) == CLFFT_SUCCESS);
  CHECK(Run(other, small).enqueue(plan) == CLFFT_DEVICE_MISMATCH);
  CHECK(faults_of(create({8}), other, small) == Faults{});
}
