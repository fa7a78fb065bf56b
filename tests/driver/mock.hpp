#pragma once

// An OpenCL driver that computes nothing. The test program defines the functions that the library
// calls, ahead of the loader's. Objects are freed with their last reference and nothing is locked,
// so the sanitizers see a use after release, and two threads on one kernel.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <atomic>
#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

/// By default it poses as a verified driver without quirks, so that no bake reads a result.
struct _cl_device_id {  // NOLINT(bugprone-reserved-identifier)
  cl_uint vendor = 0;
  std::size_t max_group_size = 256;
  cl_ulong local_bytes = 32768;
  std::string extensions = "cl_khr_fp64";
  std::string driver_version = "25.0.7";
  std::string version = "OpenCL 1.2";
  std::string profile = "FULL_PROFILE";
  cl_bool is_little_endian = std::endian::native == std::endian::little;
  /// What the compiler adds to each kernel's local memory.
  cl_ulong hidden_local_bytes = 0;
  cl_device_type type = CL_DEVICE_TYPE_GPU;
  std::string platform = "rusticl";
  std::string name = "llvmpipe";
  cl_device_local_mem_type local_type = CL_LOCAL;
};

namespace fftsmith::mock {

using Device = _cl_device_id;

struct Driver {
  /// Contexts, queues, buffers, programs, kernels, events, and references to devices.
  std::atomic<int> live_objects = 0;
  std::atomic<std::size_t> launches = 0;
  /// The events that launches have waited for.
  std::atomic<std::size_t> waits = 0;
  /// No command ever starts, so those that are enqueued from now on stay in this state.
  std::atomic<cl_int> command_status = CL_QUEUED;

  /// Reads of a buffer. They leave the host's memory as it was.
  std::atomic<std::size_t> reads = 0;
  /// If set, is told the options of each build.
  std::function<void(const std::string&)> on_build;

  /// The call that brings this down to 0 fails, and leaves its name in `failed_call`.
  std::atomic<long> calls_to_failure = 0;
  /// If not empty, only calls of this function count.
  std::string doomed_function;
  std::string failed_call;
};

inline Driver driver;

/// Owns a reference, and converts to the library's handles.
template <class Object>
using Handle = std::shared_ptr<Object>;

Handle<_cl_context> new_context();
Handle<_cl_command_queue> new_queue(cl_context context, Device& device,
                                    cl_command_queue_properties properties = 0);
Handle<_cl_mem> new_buffer(cl_context context, std::size_t bytes,
                           cl_mem_flags flags = CL_MEM_READ_WRITE);
Handle<_cl_mem> new_image(cl_context context);

}  // namespace fftsmith::mock
