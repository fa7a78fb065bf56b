// Handles, defaults, getters, setters and refusals. Nothing here compiles a kernel.

#include <algorithm>
#include <utility>

#include "tests/clfft/client.hpp"
#include "tests/support/catch.hpp"

extern "C" clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes);

namespace {

template <class T>
T get(clfftStatus (*getter)(clfftPlanHandle, T*), clfftPlanHandle plan) {
  T value{};
  REQUIRE(getter(plan, &value) == CLFFT_SUCCESS);
  return value;
}

template <class A, class B>
std::pair<A, B> get(clfftStatus (*getter)(clfftPlanHandle, A*, B*), clfftPlanHandle plan) {
  std::pair<A, B> values{};
  REQUIRE(getter(plan, &values.first, &values.second) == CLFFT_SUCCESS);
  return values;
}

cl_float scale(clfftPlanHandle plan, clfftDirection direction) {
  cl_float value = 0;
  REQUIRE(clfftGetPlanScale(plan, direction, &value) == CLFFT_SUCCESS);
  return value;
}

using Distances = std::pair<size_t, size_t>;

}  // namespace

TEST_CASE_METHOD(Client, "clFFT: a fresh plan has the defaults") {
  const auto plan = create({8, 17, 2});
  CHECK(get(clfftGetPlanContext, plan) == context());
  CHECK(get(clfftGetPlanPrecision, plan) == CLFFT_SINGLE);
  CHECK(get(clfftGetResultLocation, plan) == CLFFT_INPLACE);
  CHECK(get(clfftGetPlanTransposeResult, plan) == CLFFT_NOTRANSPOSE);
  CHECK(get(clfftGetPlanBatchSize, plan) == 1);
  CHECK(get(clfftGetLayout, plan) ==
        std::pair(CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
  CHECK(get(clfftGetPlanDim, plan) == std::pair(CLFFT_3D, 3U));
  CHECK(get(clfftGetPlanDistance, plan) == Distances(272, 272));
  CHECK(get_sizes(clfftGetPlanLength, plan, CLFFT_3D) == Sizes{8, 17, 2});
  CHECK(get_sizes(clfftGetPlanInStride, plan, CLFFT_3D) == Sizes{1, 8, 136});
  CHECK(get_sizes(clfftGetPlanOutStride, plan, CLFFT_2D) == Sizes{1, 8});
  CHECK(scale(plan, CLFFT_FORWARD) == 1);
  CHECK(scale(plan, CLFFT_BACKWARD) == 1.0F / 272);
  CHECK(get(clfftLocalMemSize, plan) ==
        std::min<cl_ulong>(32768, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()));
  size_t bytes = 0;
  CHECK(clfftGetTmpBufSize(plan, &bytes) == CLFFT_INVALID_OPERATION);
}

TEST_CASE_METHOD(Client, "clFFT: no setter recomputes another field") {
  const auto plan = create({16});
  Sizes sizes{4, 6, 9};
  REQUIRE(clfftSetPlanLength(plan, CLFFT_2D, sizes.data()) == CLFFT_SUCCESS);
  REQUIRE(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR) == CLFFT_SUCCESS);
  CHECK(get(clfftGetPlanDistance, plan) == Distances(16, 16));
  CHECK(scale(plan, CLFFT_BACKWARD) == 1.0F / 16);
  CHECK(clfftGetPlanInStride(plan, CLFFT_2D, sizes.data()) == CLFFT_INVALID_ARG_INDEX);

  REQUIRE(clfftSetPlanOutStride(plan, CLFFT_3D, sizes.data()) == CLFFT_SUCCESS);
  CHECK(get(clfftGetPlanDim, plan).first == CLFFT_2D);

  REQUIRE(clfftSetPlanDim(plan, CLFFT_3D) == CLFFT_SUCCESS);
  CHECK(get_sizes(clfftGetPlanLength, plan, CLFFT_3D) == Sizes{4, 6, 0});
  CHECK(get_sizes(clfftGetPlanInStride, plan, CLFFT_3D) == Sizes{1, 0, 0});
}

TEST_CASE_METHOD(Client, "clFFT: a refused call changes nothing") {
  Sizes with_zero{4, 0};
  clfftPlanHandle plan = 77;
  CHECK(clfftCreateDefaultPlan(&plan, context(), CLFFT_2D, with_zero.data()) ==
        CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftCreateDefaultPlan(&plan, context(), CLFFT_1D, nullptr) == CLFFT_INVALID_HOST_PTR);
  CHECK(clfftCreateDefaultPlan(&plan, context(), ENDDIMENSION, with_zero.data()) ==
        CLFFT_NOTIMPLEMENTED);
  CHECK(clfftCreateDefaultPlan(&plan, nullptr, CLFFT_1D, with_zero.data()) ==
        CLFFT_INVALID_CONTEXT);
  CHECK(plan == 77);

  plan = create({16});
  CHECK(clfftSetPlanLength(plan, CLFFT_2D, with_zero.data()) == CLFFT_INVALID_ARG_VALUE);
  CHECK(get_sizes(clfftGetPlanLength, plan, CLFFT_1D) == Sizes{16});
  CHECK(clfftSetPlanInStride(plan, ENDDIMENSION, with_zero.data()) == CLFFT_NOTIMPLEMENTED);
  CHECK(get_sizes(clfftGetPlanInStride, plan, CLFFT_1D) == Sizes{1});
}

TEST_CASE_METHOD(Client, "clFFT: setters refuse with clFFT's statuses") {
  const auto plan = create({16});
  CHECK(clfftSetPlanPrecision(plan, ENDPRECISION) == CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftSetPlanPrecision(plan, CLFFT_SINGLE_FAST) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftSetLayout(plan, CLFFT_REAL, ENDLAYOUT) == CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_COMPLEX_INTERLEAVED) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftSetResultLocation(plan, ENDPLACE) == CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftSetPlanTransposeResult(plan, ENDTRANSPOSED) == CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftSetPlanScale(plan, ENDDIRECTION, 1) == CLFFT_INVALID_ARG_VALUE);
  CHECK(clfftSetPlanDim(plan, ENDDIMENSION) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftSetPlanInStride(plan, CLFFT_1D, nullptr) == CLFFT_INVALID_HOST_PTR);
  CHECK(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, nullptr, 2) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftSetPlanCallback(plan, nullptr, "", 0, PRECALLBACK, nullptr, 0) ==
        CLFFT_INVALID_ARG_VALUE);

  CHECK(clfftSetPlanScale(plan, clfftDirection{}, 3) == CLFFT_SUCCESS);
  CHECK(scale(plan, CLFFT_BACKWARD) == 3);
}

TEST_CASE_METHOD(Client, "clFFT: a NULL pointer gets a status") {
  const auto plan = create({16});
  const size_t length = 16;
  clfftLayout layout{};
  for (const clfftStatus status : {
           clfftInitSetupData(nullptr),
           clfftGetVersion(nullptr, nullptr, nullptr),
           clfftCreateDefaultPlan(nullptr, context(), CLFFT_1D, &length),
           clfftCopyPlan(nullptr, context(), plan),
           clfftDestroyPlan(nullptr),
           clfftBakePlan(plan, 1, nullptr, nullptr, nullptr),
           clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, nullptr, 0, nullptr, nullptr, nullptr,
                                 nullptr, nullptr),
           clfftGetPlanContext(plan, nullptr),
           clfftGetPlanPrecision(plan, nullptr),
           clfftGetPlanScale(plan, CLFFT_FORWARD, nullptr),
           clfftGetPlanBatchSize(plan, nullptr),
           clfftGetPlanDim(plan, nullptr, nullptr),
           clfftGetPlanLength(plan, CLFFT_1D, nullptr),
           clfftGetPlanDistance(plan, nullptr, nullptr),
           clfftGetLayout(plan, &layout, nullptr),
           clfftGetResultLocation(plan, nullptr),
           clfftGetPlanTransposeResult(plan, nullptr),
           clfftLocalMemSize(plan, nullptr),
       }) {
    CHECK(status == CLFFT_INVALID_HOST_PTR);
  }
}

TEST_CASE_METHOD(Client, "clFFT: a plan holds one reference to its context") {
  const auto references = [&] { return context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const auto before = references();
  clfftPlanHandle plan = create({16});
  clfftPlanHandle copy = 0;
  REQUIRE(clfftCopyPlan(&copy, context(), plan) == CLFFT_SUCCESS);
  CHECK(references() == before + 2);

  clfftPlanHandle stale = plan;
  CHECK(clfftDestroyPlan(&plan) == CLFFT_SUCCESS);
  CHECK(plan == 0);
  CHECK(clfftDestroyPlan(&stale) == CLFFT_INVALID_PLAN);
  CHECK(references() == before + 1);
  clfftTeardown();
  CHECK(references() == before);
}

TEST_CASE_METHOD(Client, "clFFT: one Teardown frees every plan and restarts the handles") {
  const clfftSetupData other_version{9, 9, 9, 0};
  CHECK(clfftSetup(&other_version) == CLFFT_SUCCESS);
  CHECK(clfftSetup(nullptr) == CLFFT_SUCCESS);
  CHECK(create({8}) == 1);
  clfftPlanHandle alive = create({8});
  CHECK(clfftTeardown() == CLFFT_SUCCESS);
  CHECK(clfftDestroyPlan(&alive) == CLFFT_INVALID_PLAN);
  CHECK(clfftTeardown() == CLFFT_SUCCESS);
  CHECK(create({8}) == 1);

  std::array<cl_uint, 3> version{};
  CHECK(clfftGetVersion(&version[0], &version[1], &version[2]) == CLFFT_SUCCESS);
  CHECK(version == std::array{2U, 12U, 2U});
}

TEST_CASE_METHOD(Client, "clFFT: a copy has the settings and a context of its own") {
  const auto plan = create({16, 4});
  clfftSetPlanBatchSize(plan, 0);
  const cl::Context other(device);
  clfftPlanHandle copy = 0;
  REQUIRE(clfftCopyPlan(&copy, other(), plan) == CLFFT_SUCCESS);
  clfftSetPlanBatchSize(plan, 5);
  CHECK(get(clfftGetPlanBatchSize, copy) == 0);
  CHECK(get(clfftGetPlanContext, copy) == other());
  CHECK(bake(copy) == CLFFT_INVALID_CONTEXT);
}

TEST_CASE_METHOD(Client, "clFFT: Bake takes one queue and no notifier") {
  const auto plan = create({16});
  cl_command_queue none = nullptr;
  const auto notify = [](clfftPlanHandle, void*) {};
  CHECK(clfftBakePlan(plan, 2, &queue(), nullptr, nullptr) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftBakePlan(plan, 1, &queue(), notify, nullptr) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftBakePlan(plan, 1, &queue(), nullptr, &none) == CLFFT_NOTIMPLEMENTED);
  CHECK(clfftBakePlan(plan, 1, &none, nullptr, nullptr) == CLFFT_INVALID_COMMAND_QUEUE);
  CHECK(bake(plan + 1) == CLFFT_INVALID_PLAN);
}

TEST_CASE_METHOD(Client, "clFFT: Bake refuses settings that disagree") {
  const auto plan = create({16});
  Sizes sizes{2, 2};
  clfftStatus expected = CLFFT_INVALID_PLAN;
  SECTION("strides in place") { clfftSetPlanOutStride(plan, CLFFT_1D, sizes.data()); }
  SECTION("distances in place") { clfftSetPlanDistance(plan, 16, 17); }
  SECTION("Hermitian planes in place") { clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR); }
  SECTION("too few strides") { clfftSetPlanLength(plan, CLFFT_2D, sizes.data()); }
  SECTION("a length left at 0") { clfftSetPlanDim(plan, CLFFT_2D); }
  SECTION("mixed layouts in place") {
    clfftSetLayout(plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED);
    expected = CLFFT_INVALID_ARG_VALUE;
  }
  CHECK(bake(plan) == expected);
}

TEST_CASE_METHOD(Client, "clFFT: only packed complex powers of two can be transposed") {
  clfftPlanHandle plan = create({64, 32});
  Sizes transposed_strides{1, 32};
  SECTION("other shapes") {
    plan =
        create(GENERATE(Sizes{64}, Sizes{64, 32, 2}, Sizes{32, 32}, Sizes{64, 16}, Sizes{96, 32}));
  }
  SECTION("real") { clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED); }
  SECTION("other strides") {
    clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
    clfftSetPlanOutStride(plan, CLFFT_2D, transposed_strides.data());
  }
  REQUIRE(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED) == CLFFT_SUCCESS);
  CHECK(bake(plan) == CLFFT_TRANSPOSED_NOTIMPLEMENTED);
}
