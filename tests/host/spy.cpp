#include "tests/host/spy.hpp"

#include <CL/opencl.hpp>
#include <cstdlib>

#include "tests/support/interpose.hpp"

namespace {

std::atomic<fftsmith::test::Spy*> active_spy = nullptr;

using fftsmith::test::loaders;

}  // namespace

namespace fftsmith::test {

Spy::Spy(bool shares) : shares_host_memory(shares) {
  // On an unverified driver the first bake runs a known-answer test, which is not to be counted.
  const UntypedHostPlan first({.shape = {8}}, on_test_device());
  active_spy = this;
}

Spy::~Spy() { active_spy = nullptr; }

HostOptions on_test_device(HostOptions options) {
  if (const char* const choice = std::getenv("FFTSMITH_TEST_DEVICE")) options.device = choice;
  return options;
}

}  // namespace fftsmith::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
FFTSMITH_EXPORT cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size,
                                       void* value, size_t* size_out) {
  const cl_int status = loaders(clGetDeviceInfo, __func__)(device, name, size, value, size_out);
  const auto* const spy = active_spy.load();
  if (spy == nullptr || value == nullptr) return status;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    *static_cast<cl_bool*>(value) = spy->shares_host_memory;
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && spy->max_buffer_bytes)
    *static_cast<cl_ulong*>(value) = *spy->max_buffer_bytes;
  return status;
}

FFTSMITH_EXPORT cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                                           const cl_device_id* devices,
                                           void(CL_CALLBACK* notify)(const char*, const void*,
                                                                     size_t, void*),
                                           void* data, cl_int* status) {
  if (auto* const spy = active_spy.load()) ++spy->contexts;
  return loaders(clCreateContext, __func__)(properties, count, devices, notify, data, status);
}

FFTSMITH_EXPORT cl_int clBuildProgram(cl_program program, cl_uint count,
                                      const cl_device_id* devices, const char* options,
                                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  if (auto* const spy = active_spy.load()) ++spy->builds;
  return loaders(clBuildProgram, __func__)(program, count, devices, options, notify, data);
}

FFTSMITH_EXPORT cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  if (auto* const spy = active_spy.load()) ++spy->kernels;
  return loaders(clCreateKernel, __func__)(program, name, status);
}

FFTSMITH_EXPORT cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                      void* host, cl_int* status) {
  if (auto* const spy = active_spy.load()) {
    if (size > spy->max_buffer_bytes.value_or(size)) {
      *status = CL_INVALID_BUFFER_SIZE;
      return nullptr;
    }
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
      ++spy->wrapped_buffers;
    } else {
      ((flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? spy->pinned_bytes : spy->device_bytes) += size;
    }
  }
  return loaders(clCreateBuffer, __func__)(context, flags, size, host, status);
}

FFTSMITH_EXPORT cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                                            size_t offset, size_t size, const void* from,
                                            cl_uint wait_count, const cl_event* wait_for,
                                            cl_event* event) {
  if (auto* const spy = active_spy.load()) {
    if (--spy->uploads_to_failure == 0) return CL_OUT_OF_RESOURCES;
    ++spy->uploads;
  }
  return loaders(clEnqueueWriteBuffer, __func__)(queue, memory, blocks, offset, size, from,
                                                 wait_count, wait_for, event);
}

FFTSMITH_EXPORT cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                                           size_t offset, size_t size, void* into,
                                           cl_uint wait_count, const cl_event* wait_for,
                                           cl_event* event) {
  if (auto* const spy = active_spy.load()) ++spy->downloads;
  return loaders(clEnqueueReadBuffer, __func__)(queue, memory, blocks, offset, size, into,
                                                wait_count, wait_for, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
