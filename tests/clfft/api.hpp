#pragma once

#include <clFFT.h>

#define CLFFT_ACCESSORS(X, name) X(Get##name) X(Set##name)

/// Applies X to each function that clFFT.h declares, less the prefix.
// clang-format off
#define CLFFT_FUNCTIONS(X)                                                        \
  X(Setup) X(Teardown) X(GetVersion) X(CreateDefaultPlan) X(CopyPlan) X(BakePlan) \
  X(DestroyPlan) X(EnqueueTransform) X(GetPlanContext) X(GetTmpBufSize)           \
  X(SetPlanCallback)                                                              \
  CLFFT_ACCESSORS(X, PlanPrecision) CLFFT_ACCESSORS(X, PlanScale)                 \
  CLFFT_ACCESSORS(X, PlanBatchSize) CLFFT_ACCESSORS(X, PlanDim)                   \
  CLFFT_ACCESSORS(X, PlanLength) CLFFT_ACCESSORS(X, PlanInStride)                 \
  CLFFT_ACCESSORS(X, PlanOutStride) CLFFT_ACCESSORS(X, PlanDistance)              \
  CLFFT_ACCESSORS(X, PlanTransposeResult) CLFFT_ACCESSORS(X, Layout)              \
  CLFFT_ACCESSORS(X, ResultLocation)
// clang-format on

/// The functions of one libclFFT, so that two can be used in a process.
struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member
#define CLFFT_POINTER(name) decltype(&clfft##name) name = nullptr;
  CLFFT_FUNCTIONS(CLFFT_POINTER)
#undef CLFFT_POINTER
};

Api load_api(const char* path);
const Api& drop_in();
