// The known-answer test, on a real driver behind a shim that renames it and spoils some results.

#include <CL/opencl.hpp>
#include <cstring>
#include <limits>

#include "fftsmith/fftsmith.h"
#include "fftsmith/fftsmith.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/interpose.hpp"

#ifdef FFTSMITH_HAS_CLFFT
#include <clFFT.h>
#endif

namespace {

struct Shim {
  std::string version;
  bool spoils_lanes = false;
  bool spoils_cooperative = false;
  /// Only results of kernels with this in their name are spoilt.
  std::string kernel{};
  /// What is added to the last float of a result.
  float error = 1;
  int reads = 0;
  bool is_spoilt = false;
} shim;

using fftsmith::test::loaders;

cl_int answer(const std::string& text, void* value, size_t* size) {
  if (value != nullptr) std::memcpy(value, text.c_str(), text.size() + 1);
  if (size != nullptr) *size = text.size() + 1;
  return CL_SUCCESS;
}

}  // namespace

// These stand ahead of the loader's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
FFTSMITH_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name,
                                         size_t room, void* value, size_t* size) {
  if (name == CL_PLATFORM_NAME && !shim.version.empty())
    return answer("Portable Computing Language, shimmed", value, size);
  return loaders(clGetPlatformInfo, __func__)(platform, name, room, value, size);
}

FFTSMITH_EXPORT cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room,
                                       void* value, size_t* size) {
  if (name == CL_DRIVER_VERSION && !shim.version.empty()) return answer(shim.version, value, size);
  return loaders(clGetDeviceInfo, __func__)(device, name, room, value, size);
}

FFTSMITH_EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                              cl_uint rank, const size_t* offset,
                                              const size_t* global, const size_t* local,
                                              cl_uint wait_count, const cl_event* wait_for,
                                              cl_event* event) {
  const std::string name = cl::Kernel(kernel, true).getInfo<CL_KERNEL_FUNCTION_NAME>();
  shim.is_spoilt |= (*local == 1 ? shim.spoils_lanes : shim.spoils_cooperative) &&
                    name.find(shim.kernel) != std::string::npos;
  return loaders(clEnqueueNDRangeKernel, __func__)(queue, kernel, rank, offset, global, local,
                                                   wait_count, wait_for, event);
}

FFTSMITH_EXPORT cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                                           size_t offset, size_t bytes, void* host,
                                           cl_uint wait_count, const cl_event* wait_for,
                                           cl_event* event) {
  const cl_int status = loaders(clEnqueueReadBuffer, __func__)(queue, memory, blocks, offset, bytes,
                                                               host, wait_count, wait_for, event);
  ++shim.reads;
  if (std::exchange(shim.is_spoilt, false))
    static_cast<float*>(host)[bytes / sizeof(float) - 1] += shim.error;
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace fftsmith::test {
namespace {

constexpr Schedule lanes = Schedule::lanes;
constexpr Schedule cooperative = Schedule::cooperative;

const Transform line{.shape = {4}};
const Transform conversion{.shape = {4}, .axes = Axes::none()};

/// A version of the driver that this process has not met.
struct NewDriver : Folder {
  NewDriver() {
    static int count = 0;
    unsetenv("FFTSMITH_CACHE");
    shim = {.version = "99." + std::to_string(++count)};
  }

  /// Of a bake that starts out with lanes.
  [[nodiscard]] Schedule schedule_of(const Transform& transform, Options options = {}) const {
    options.profile = "cpu";
    return bake(queue, transform, options).outline().schedule;
  }

  const cl::Device device{test_device()};
  const cl::Context context{device};
  cl::CommandQueue queue{context, device};
};

}  // namespace

TEST_CASE_METHOD(NewDriver, "Known answers: a sound driver is tested once, on a queue of its own") {
  cl::UserEvent gate(context);
  const std::vector<cl::Event> waits{gate};
  queue.enqueueBarrierWithWaitList(&waits);
  const Transform transform = GENERATE(
      as<Transform>(), line, Transform{.shape = {4}, .precision = Precision::float64}, conversion);
  CHECK(schedule_of(transform) == lanes);
  CHECK(std::exchange(shim.reads, 0) > 0);
  CHECK(schedule_of(transform) == lanes);
  CHECK(shim.reads == 0);
  gate.setStatus(CL_COMPLETE);
}

TEST_CASE_METHOD(NewDriver, "Known answers: one wrong value leads to the other schedule") {
  shim.spoils_lanes = true;
  std::tie(shim.kernel, shim.error) = GENERATE(table<std::string, float>(
      {{"fft_64", 1.0F}, {"real_fft", std::numeric_limits<float>::quiet_NaN()}}));
  CHECK(schedule_of(line) == cooperative);
  CHECK(schedule_of(line, {.effort = Effort::measure, .budget_seconds = 0}) == cooperative);
  CHECK_THROWS_WITH(schedule_of(line, {.schedule = lanes}),
                    ContainsSubstring("shimmed " + shim.version) && ContainsSubstring("lanes"));
  CHECK(schedule_of(conversion) == lanes);
}

TEST_CASE_METHOD(NewDriver, "Known answers: the general kernel has a verdict of its own") {
  shim.spoils_lanes = true;
  shim.kernel = "general";
  CHECK(schedule_of(line) == lanes);
  CHECK_THROWS_WITH(schedule_of(line, {.schedule = lanes, .effort = Effort::quick}),
                    ContainsSubstring("quick single-precision transforms"));
}

TEST_CASE_METHOD(NewDriver, "Known answers: conversions have a verdict of their own") {
  shim.spoils_cooperative = true;
  shim.kernel = GENERATE("transpose", "convert");
  CHECK(bake(queue, conversion, {.profile = "gpu"}).outline().schedule == lanes);
  CHECK(bake(queue, line, {.profile = "gpu"}).outline().schedule == cooperative);
}

TEST_CASE_METHOD(NewDriver, "Known answers: every interface refuses a driver that fails twice") {
  shim.spoils_lanes = shim.spoils_cooperative = true;
  CHECK_THROWS_WITH(schedule_of(line),
                    ContainsSubstring(shim.version) && ContainsSubstring("both schedules"));
  CHECK_THROWS_WITH(find_sizes(context, device, line), ContainsSubstring("both schedules"));

  const size_t length = 4;
  fftsmith_transform* transform = nullptr;
  fftsmith_plan* plan = nullptr;
  REQUIRE(fftsmith_transform_create(1, &length, &transform) == FFTSMITH_SUCCESS);
  CHECK(fftsmith_bake_for_queue(queue(), transform, nullptr, &plan) == FFTSMITH_WRONG_RESULTS);
  fftsmith_transform_destroy(transform);

#ifdef FFTSMITH_HAS_CLFFT
  clfftPlanHandle handle = 0;
  REQUIRE(clfftCreateDefaultPlan(&handle, context(), CLFFT_1D, &length) == CLFFT_SUCCESS);
  CHECK(clfftBakePlan(handle, 1, &queue(), nullptr, nullptr) == CLFFT_INVALID_DEVICE);
  clfftTeardown();
#endif
}

TEST_CASE_METHOD(NewDriver, "Known answers: a folder keeps the verdicts for other processes") {
  const auto bake_in_another_process = [&](const std::string& tag) {
    setenv("FFTSMITH_CACHE", path.c_str(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor): it runs this program, with fixed arguments
    return std::system(("\"" THIS_PROGRAM "\" " + tag).c_str());
  };
  CHECK(bake_in_another_process("\"*first process\"") == 0);
  CHECK(bake_in_another_process("\"*second process\"") == 0);
}

TEST_CASE("Known answers: the first process", "[.]") {
  shim = {.version = "98", .spoils_lanes = true};
  const cl::Device device(test_device());
  CHECK(bake(cl::Context(device), device, line, {.profile = "cpu"}).outline().schedule ==
        cooperative);
}

TEST_CASE("Known answers: the second process", "[.]") {
  const cl::Device device(test_device());
  const cl::Context context(device);
  shim = {.version = "98"};
  CHECK(bake(context, device, line, {.profile = "cpu"}).outline().schedule == cooperative);
  CHECK(shim.reads == 0);
  shim.version = "98.1";
  CHECK(bake(context, device, line, {.profile = "cpu"}).outline().schedule == lanes);
}

}  // namespace fftsmith::test
