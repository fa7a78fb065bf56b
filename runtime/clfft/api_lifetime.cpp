// The exported functions that set the library up, and that make, run and destroy plans.

#include <algorithm>

// The header's copy is inline, as in clFFT 2.12.2. clFFT's last source exports the function
// instead.
#define clfftInitSetupData init_setup_data
#include "clFFT.h"
#undef clfftInitSetupData
#include "library.hpp"

using namespace fftsmith::clfft;

extern "C" CLFFTAPI clfftStatus clfftInitSetupData(clfftSetupData* data) {
  return init_setup_data(data);
}

clfftStatus clfftSetup(const clfftSetupData* data) {
  return guarded([&] { library().set_up(data); });
}

clfftStatus clfftTeardown() {
  return guarded([] { library().tear_down(); });
}

clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return guarded([&] {
    pointee(major) = clfftVersionMajor;
    pointee(minor) = clfftVersionMinor;
    pointee(patch) = clfftVersionPatch;
  });
}

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim,
                                   const size_t* lengths) {
  return guarded([&] {
    clfftPlanHandle& result = pointee(plan);
    result = library().create(context, default_settings(read_sizes(dim, lengths)));
  });
}

clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle plan) {
  return with_plan(plan, [&](const ClientPlan& original) {
    clfftPlanHandle& result = pointee(copy);
    result = library().create(context, original.settings());
  });
}

clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint queue_count, cl_command_queue* queues,
                          void(CL_CALLBACK* notify)(clfftPlanHandle, void*), void* notify_data) {
  if (queue_count > 1 || notify != nullptr || notify_data != nullptr) return CLFFT_NOTIMPLEMENTED;
  return with_plan(plan, [&](ClientPlan& found) { found.bake(queues); });
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes) {
  return with_plan(plan, [&](ClientPlan& found) { pointee(bytes) = found.temporary_bytes(); });
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction,
                                  cl_uint queue_count, cl_command_queue* queues, cl_uint wait_count,
                                  const cl_event* wait_for, cl_event* event, cl_mem* inputs,
                                  cl_mem* outputs, cl_mem temporary) {
  if (queue_count > 1) return CLFFT_NOTIMPLEMENTED;
  return with_plan(plan, [&](ClientPlan& found) {
    require(wait_count == 0 || wait_for != nullptr, CLFFT_INVALID_EVENT_WAIT_LIST);
    const fftsmith::WaitList waits(wait_for, wait_for + wait_count);
    auto done = found.enqueue(pointee(queues), direction, {inputs, outputs, temporary}, waits,
                              event != nullptr);
    if (event != nullptr) *event = done.release();
  });
}

clfftStatus clfftDestroyPlan(clfftPlanHandle* plan) {
  return guarded([&] {
    library().destroy(pointee(plan));
    *plan = 0;
  });
}

// clFFT exports this function, but its header does not declare it.
extern "C" CLFFTAPI clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes) {
  return with_plan(plan, [&](const ClientPlan& found) {
    pointee(bytes) =
        std::min<cl_ulong>(32768, fftsmith::as_size(found.context().least_local_bytes()));
  });
}
