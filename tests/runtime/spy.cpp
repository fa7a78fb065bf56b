#include "tests/runtime/spy.hpp"

#include <CL/opencl.hpp>
#include <algorithm>

#include "fftsmith/export.hpp"
#include "tests/support/interpose.hpp"

namespace {

std::atomic<fftsmith::test::Spy*> active_spy = nullptr;

using fftsmith::test::loaders;

}  // namespace

fftsmith::test::Spy::Spy() { active_spy = this; }
fftsmith::test::Spy::~Spy() { active_spy = nullptr; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
FFTSMITH_EXPORT cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                      void* host, cl_int* status) {
  if (auto* const spy = active_spy.load()) spy->allocated_bytes += size;
  return loaders(clCreateBuffer, __func__)(context, flags, size, host, status);
}

FFTSMITH_EXPORT cl_int clBuildProgram(cl_program program, cl_uint count,
                                      const cl_device_id* devices, const char* options,
                                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  if (auto* const spy = active_spy.load()) ++spy->builds;
  return loaders(clBuildProgram, __func__)(program, count, devices, options, notify, data);
}

FFTSMITH_EXPORT cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                                cl_kernel_work_group_info name, size_t size,
                                                void* value, size_t* size_out) {
  const cl_int status =
      loaders(clGetKernelWorkGroupInfo, __func__)(kernel, device, name, size, value, size_out);
  const auto* const spy = active_spy.load();
  if (spy && spy->kernel_group_limit > 0 && name == CL_KERNEL_WORK_GROUP_SIZE && value) {
    size_t& allowed = *static_cast<size_t*>(value);
    allowed = std::min(allowed, spy->kernel_group_limit);
  }
  return status;
}

FFTSMITH_EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                              cl_uint rank, const size_t* offset,
                                              const size_t* global, const size_t* local,
                                              cl_uint wait_count, const cl_event* wait_for,
                                              cl_event* event) {
  if (auto* const spy = active_spy.load()) ++spy->launches;
  return loaders(clEnqueueNDRangeKernel, __func__)(queue, kernel, rank, offset, global, local,
                                                   wait_count, wait_for, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
