#include "tests/driver/mock.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "fftsmith/export.hpp"

using fftsmith::mock::driver;

namespace {

constexpr auto unordered = std::memory_order_relaxed;

/// Like a driver's, it holds a reference to the object that it was made from.
struct Object {
  explicit Object(Object* made_from) : parent(made_from) {
    if (parent != nullptr) parent->retain();
    driver.live_objects.fetch_add(1, unordered);
  }
  virtual ~Object() {
    if (parent != nullptr) parent->release();
    driver.live_objects.fetch_sub(1, unordered);
  }
  cl_int retain() {
    references.fetch_add(1, unordered);
    return CL_SUCCESS;
  }
  cl_int release() {
    if (--references == 0) delete this;
    return CL_SUCCESS;
  }

  Object* parent;
  std::atomic<int> references = 1;
};

cl_int outcome_of(const char* call) {
  const bool counts = driver.doomed_function.empty() || driver.doomed_function == call;
  if (!counts || driver.calls_to_failure.fetch_sub(1, unordered) != 1) return CL_SUCCESS;
  driver.failed_call = call;
  return CL_OUT_OF_RESOURCES;
}

template <class Made>
Made* create(const char* call, cl_int* status, Object* parent) {
  *status = outcome_of(call);
  return *status == CL_SUCCESS ? new Made(parent) : nullptr;
}

/// The last three arguments of a clGet...Info function.
struct Answer {
  const char* call;
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* data, std::size_t count) const {
    if (const cl_int status = outcome_of(call)) return status;
    if (value != nullptr && room < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, data, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  template <class Value>
  cl_int operator()(const Value& data) const {
    return bytes(&data, sizeof(Value));
  }
  cl_int operator()(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }
};

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
struct _cl_context : Object {
  using Object::Object;
};
struct _cl_event : Object {
  using Object::Object;
  cl_int status = driver.command_status.load(unordered);
};
struct _cl_command_queue : Object {
  using Object::Object;
  cl_device_id device = nullptr;
  cl_command_queue_properties properties = 0;
  /// A bake has a queue of its own, whose launches are not counted.
  bool is_clients = false;
};
struct _cl_mem : Object {
  using Object::Object;
  std::size_t bytes = 0;
  cl_mem_flags flags = 0;
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
};
struct _cl_program : Object {
  using Object::Object;
  cl_device_id built_for = nullptr;
  cl_ulong local_bytes = 0;
};
struct _cl_kernel : Object {
  using Object::Object;
  std::vector<bool> is_set;
};

// Each device is its own platform.
FFTSMITH_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info, size_t room,
                                         void* value, size_t* size) {
  return Answer{__func__, room, value, size}(reinterpret_cast<cl_device_id>(platform)->platform);
}

FFTSMITH_EXPORT cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room,
                                       void* value, size_t* size) {
  const Answer answer{__func__, room, value, size};
  const std::size_t items = device->max_group_size;
  // clang-format off
  switch (name) {
    case CL_DEVICE_NAME: return answer(device->name);
    case CL_DEVICE_VERSION: return answer(device->version);
    case CL_DEVICE_PROFILE: return answer(device->profile);
    case CL_DEVICE_ENDIAN_LITTLE: return answer(device->is_little_endian);
    case CL_DEVICE_ADDRESS_BITS: return answer(cl_uint{64});
    case CL_DRIVER_VERSION: return answer(device->driver_version);
    case CL_DEVICE_PLATFORM: return answer(device);
    case CL_DEVICE_TYPE: return answer(device->type);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return answer(cl_uint{4});
    case CL_DEVICE_VENDOR_ID: return answer(device->vendor);
    case CL_DEVICE_EXTENSIONS: return answer(device->extensions);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return answer(cl_uint{8});
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer(cl_ulong{1} << 32);
    case CL_DEVICE_LOCAL_MEM_SIZE: return answer(device->local_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE: return answer(device->local_type);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return answer(cl_uint{9});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer(items);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer(std::array{items, items, items});
    default: return CL_INVALID_VALUE;
  }
  // clang-format on
}

FFTSMITH_EXPORT cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name,
                                             size_t room, void* value, size_t* size) {
  const Answer answer{__func__, room, value, size};
  if (name == CL_QUEUE_CONTEXT) return answer(queue->parent);
  return name == CL_QUEUE_DEVICE ? answer(queue->device) : answer(queue->properties);
}

FFTSMITH_EXPORT cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t room, void* value,
                                          size_t* size) {
  const Answer answer{__func__, room, value, size};
  // clang-format off
  switch (name) {
    case CL_MEM_CONTEXT: return answer(memory->parent);
    case CL_MEM_TYPE: return answer(memory->type);
    case CL_MEM_SIZE: return answer(memory->bytes);
    case CL_MEM_FLAGS: return answer(memory->flags);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return answer(cl_mem{});
    default: return CL_INVALID_VALUE;
  }
  // clang-format on
}

FFTSMITH_EXPORT cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room,
                                        void* value, size_t* size) {
  const Answer answer{__func__, room, value, size};
  if (name == CL_PROGRAM_DEVICES) return answer(program->built_for);
  // A binary is one byte, of any value.
  return name == CL_PROGRAM_BINARY_SIZES ? answer(std::size_t{1}) : outcome_of(__func__);
}

FFTSMITH_EXPORT cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                                cl_kernel_work_group_info name, size_t room,
                                                void* value, size_t* size) {
  const Answer answer{__func__, room, value, size};
  if (name == CL_KERNEL_WORK_GROUP_SIZE) return answer(device->max_group_size);
  return answer(static_cast<cl_program>(kernel->parent)->local_bytes + device->hidden_local_bytes);
}

FFTSMITH_EXPORT cl_int clGetEventInfo(cl_event event, cl_event_info, size_t room, void* value,
                                      size_t* size) {
  return Answer{__func__, room, value, size}(event->status);
}

FFTSMITH_EXPORT cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                                      cl_command_queue_properties, cl_int* status) {
  auto* const queue = create<_cl_command_queue>(__func__, status, context);
  if (queue != nullptr) queue->device = device;
  return queue;
}

FFTSMITH_EXPORT cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void*,
                                      cl_int* status) {
  auto* const memory = create<_cl_mem>(__func__, status, context);
  if (memory == nullptr) return nullptr;
  memory->bytes = bytes;
  memory->flags = flags;
  return memory;
}

FFTSMITH_EXPORT cl_program clCreateProgramWithSource(cl_context context, cl_uint,
                                                     const char** source, const size_t*,
                                                     cl_int* status) {
  auto* const program = create<_cl_program>(__func__, status, context);
  // Right for a cooperative transform in single precision, and too little for any other.
  const char* const tile = std::strstr(*source, "__local complex_t tile[");
  if (program != nullptr && tile != nullptr)
    program->local_bytes = sizeof(cl_float2) * std::stoul(std::strchr(tile, '[') + 1);
  return program;
}

FFTSMITH_EXPORT cl_program clCreateProgramWithBinary(cl_context context, cl_uint,
                                                     const cl_device_id*, const size_t*,
                                                     const unsigned char**, cl_int*,
                                                     cl_int* status) {
  return create<_cl_program>(__func__, status, context);
}

FFTSMITH_EXPORT cl_int clBuildProgram(cl_program program, cl_uint, const cl_device_id* devices,
                                      const char* options, void(CL_CALLBACK*)(cl_program, void*),
                                      void*) {
  if (driver.on_build) driver.on_build(options);
  const cl_int status = outcome_of(__func__);
  if (status == CL_SUCCESS) program->built_for = *devices;
  return status;
}

FFTSMITH_EXPORT cl_kernel clCreateKernel(cl_program program, const char*, cl_int* status) {
  *status = CL_INVALID_PROGRAM_EXECUTABLE;
  return program->built_for != nullptr ? create<_cl_kernel>(__func__, status, program) : nullptr;
}

FFTSMITH_EXPORT cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t, const void*) {
  if (kernel->is_set.size() <= index) kernel->is_set.resize(index + 1);
  const cl_int status = outcome_of(__func__);
  kernel->is_set[index] = status == CL_SUCCESS;
  return status;
}

FFTSMITH_EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                              cl_uint rank, const size_t*, const size_t* items,
                                              const size_t* group, cl_uint wait_count,
                                              const cl_event* wait_for, cl_event* event) {
  if (std::ranges::count(kernel->is_set, false) > 0) return CL_INVALID_KERNEL_ARGS;
  if (*group > queue->device->max_group_size || *items % *group != 0) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  // As ROCm does.
  if (std::ranges::max(std::span(items, rank)) > 0xFFFFFFFF) return CL_INVALID_GLOBAL_WORK_SIZE;
  if ((wait_count == 0) != (wait_for == nullptr)) return CL_INVALID_EVENT_WAIT_LIST;
  for (cl_event awaited : std::span(wait_for, wait_count)) {
    if (awaited == nullptr || awaited->parent != queue->parent) return CL_INVALID_EVENT_WAIT_LIST;
  }
  if (const cl_int status = outcome_of(__func__)) return status;
  if (queue->is_clients) driver.launches.fetch_add(1, unordered);
  driver.waits.fetch_add(wait_count, unordered);
  if (event != nullptr) *event = new _cl_event(queue->parent);
  return CL_SUCCESS;
}

FFTSMITH_EXPORT cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint, const cl_event*,
                                                   cl_event* event) {
  cl_int status = CL_SUCCESS;
  *event = create<_cl_event>(__func__, &status, queue->parent);
  return status;
}

FFTSMITH_EXPORT cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void*,
                                           cl_uint, const cl_event*, cl_event*) {
  driver.reads.fetch_add(1, unordered);
  return outcome_of(__func__);
}

FFTSMITH_EXPORT cl_int clFinish(cl_command_queue) { return outcome_of(__func__); }
FFTSMITH_EXPORT cl_int clFlush(cl_command_queue) { return outcome_of(__func__); }
FFTSMITH_EXPORT cl_int clWaitForEvents(cl_uint, const cl_event*) { return outcome_of(__func__); }

FFTSMITH_EXPORT cl_int clRetainContext(cl_context context) {
  const cl_int status = outcome_of(__func__);
  return status == CL_SUCCESS ? context->retain() : status;
}
FFTSMITH_EXPORT cl_int clRetainCommandQueue(cl_command_queue queue) {
  const cl_int status = outcome_of(__func__);
  return status == CL_SUCCESS ? queue->retain() : status;
}
FFTSMITH_EXPORT cl_int clRetainDevice(cl_device_id) {
  const cl_int status = outcome_of(__func__);
  if (status == CL_SUCCESS) driver.live_objects.fetch_add(1, unordered);
  return status;
}
FFTSMITH_EXPORT cl_int clReleaseDevice(cl_device_id) {
  driver.live_objects.fetch_sub(1, unordered);
  return CL_SUCCESS;
}
FFTSMITH_EXPORT cl_int clRetainEvent(cl_event event) { return event->retain(); }
FFTSMITH_EXPORT cl_int clReleaseContext(cl_context context) { return context->release(); }
FFTSMITH_EXPORT cl_int clReleaseCommandQueue(cl_command_queue queue) { return queue->release(); }
FFTSMITH_EXPORT cl_int clReleaseEvent(cl_event event) { return event->release(); }
FFTSMITH_EXPORT cl_int clReleaseKernel(cl_kernel kernel) { return kernel->release(); }
FFTSMITH_EXPORT cl_int clReleaseMemObject(cl_mem memory) { return memory->release(); }
FFTSMITH_EXPORT cl_int clReleaseProgram(cl_program program) { return program->release(); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace fftsmith::mock {

Handle<_cl_context> new_context() { return {new _cl_context(nullptr), clReleaseContext}; }

Handle<_cl_command_queue> new_queue(cl_context context, Device& device,
                                    cl_command_queue_properties properties) {
  Handle<_cl_command_queue> queue(new _cl_command_queue(context), clReleaseCommandQueue);
  queue->device = &device;
  queue->properties = properties;
  queue->is_clients = true;
  return queue;
}

Handle<_cl_mem> new_buffer(cl_context context, std::size_t bytes, cl_mem_flags flags) {
  Handle<_cl_mem> memory(new _cl_mem(context), clReleaseMemObject);
  memory->bytes = bytes;
  memory->flags = flags;
  return memory;
}

Handle<_cl_mem> new_image(cl_context context) {
  Handle<_cl_mem> image = new_buffer(context, std::size_t{1} << 20);
  image->type = CL_MEM_OBJECT_IMAGE2D;
  return image;
}

}  // namespace fftsmith::mock
