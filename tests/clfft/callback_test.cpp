#include <string>

#include "tests/clfft/run.hpp"
#include "tests/support/catch.hpp"

using namespace fftsmith;

namespace {

Transform scaled_by(double factor) { return {.shape = {8}, .batch = 3, .forward_scale = factor}; }

}  // namespace

TEST_CASE_METHOD(Client, "clFFT: callbacks are read at each bake, and take effect after one") {
  std::string load = R"(
    float2 load(__global void* in, uint index, __global void* data) {
      return 2 * ((__global float2*)in)[index];
    })";
  const char* store = R"(
    void store(__global void* out, uint index, __global void* data, float2 value,
               __local void* shared) {
      ((__global float2*)out)[index] = value * *(__global float*)data;
    })";
  const auto plan = describe(scaled_by(1));
  REQUIRE(clfftSetPlanCallback(plan, "load", load.c_str(), 0, PRECALLBACK, nullptr, 0) ==
          CLFFT_SUCCESS);
  load[load.find("2 *")] = '4';
  CHECK(faults_of(plan, queue, scaled_by(4)) == Faults{});

  float half = 0.5;
  cl::Buffer data(context, CL_MEM_COPY_HOST_PTR, sizeof half, &half);
  load[load.find("4 *")] = '1';
  REQUIRE(clfftSetPlanCallback(plan, "store", store, 64, POSTCALLBACK, &data(), 0) ==
          CLFFT_SUCCESS);
  size_t bytes = 0;
  CHECK(clfftGetTmpBufSize(plan, &bytes) == CLFFT_SUCCESS);
  CHECK(faults_of(plan, queue, scaled_by(0.5)) == Faults{});

  clfftPlanHandle copy = 0;
  REQUIRE(clfftCopyPlan(&copy, context(), plan) == CLFFT_SUCCESS);
  CHECK(faults_of(copy, queue, scaled_by(1)) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: a pre-callback can read narrower samples than the plan's") {
  const char* widen = R"(
    float widen(__global void* in, uint index, __global void* data) {
      return ((__global char*)in)[index];
    })";
  const auto plan = describe({.shape = {4}, .kind = Kind::real_to_complex});
  clfftSetPlanCallback(plan, "widen", widen, 0, PRECALLBACK, nullptr, 0);
  std::array<cl_char, 4> samples{1, 2, 3, -4};
  std::array<float, 6> spectrum{};
  cl::Buffer input(context, samples.begin(), samples.end(), true);
  cl::Buffer output(context, CL_MEM_READ_WRITE, sizeof spectrum);
  REQUIRE(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue(), 0, nullptr, nullptr, &input(),
                                &output(), nullptr) == CLFFT_SUCCESS);
  cl::copy(queue, output, spectrum.begin(), spectrum.end());
  CHECK(spectrum == std::array<float, 6>{2, 0, -2, -6, 6, 0});
}

TEST_CASE_METHOD(Client, "clFFT: callbacks may share local memory across a barrier", "[barrier]") {
  // Each work-item hands its neighbour a factor, which is there only if the barrier holds.
  const char* source = R"(
    float handed(__local float* room, float factor) {
      room[get_local_id(0)] = factor;
      barrier(CLK_LOCAL_MEM_FENCE);
      factor = room[(get_local_id(0) + 1) % get_local_size(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      room[get_local_id(0)] = 0;
      return factor;
    }
    float2 load(__global void* in, uint index, __global void* data, __local void* room) {
      return handed(room, 2) * ((__global float2*)in)[index];
    }
    void store(__global void* out, uint index, __global void* data, float2 value,
               __local void* room) {
      ((__global float2*)out)[index] = handed(room, 3) * value;
    })";
  Transform transform{.shape = {1000}, .batch = 3};
  const auto plan = describe(transform);
  REQUIRE(clfftSetPlanCallback(plan, "load", source, 4096, PRECALLBACK, nullptr, 0) ==
          CLFFT_SUCCESS);
  REQUIRE(clfftSetPlanCallback(plan, "store", source, 4096, POSTCALLBACK, nullptr, 0) ==
          CLFFT_SUCCESS);
  transform.forward_scale = 6;
  CHECK(faults_of(plan, queue, transform) == Faults{});
}

TEST_CASE_METHOD(Client, "clFFT: a callback that does not compile fails the bake") {
  const auto plan = create({8});
  clfftSetPlanCallback(plan, "load", "float2 load(", 0, PRECALLBACK, nullptr, 0);
  CHECK(bake(plan) == CLFFT_BUILD_PROGRAM_FAILURE);
  size_t bytes = 0;
  CHECK(clfftGetTmpBufSize(plan, &bytes) == CLFFT_INVALID_OPERATION);
}
