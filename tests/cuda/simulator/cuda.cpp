// CUDA's driver on OpenCL's shared virtual memory, for the "PTX" of nvidia-opencl.cpp. Nothing runs
// until someone waits. Then the streams take turns, a launch each, so that a missing order shows.

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "runtime/driver/cuda/api.hpp"

using namespace fftsmith::driver::cuda;

namespace {

/// Returns false while it has to wait.
using Work = std::function<bool()>;
using Moment = std::optional<std::chrono::steady_clock::time_point>;
constexpr Status refused = 1;

}  // namespace

struct fftsmith::driver::cuda::OpaqueGraph {
  std::uint64_t id;
  std::deque<Work> work{};
  std::vector<std::shared_ptr<void>> objects{};
};

struct CUstream_st {
  std::uint64_t id = 0;
  std::deque<Work> work{};
  Graph capture = nullptr;
};

struct fftsmith::driver::cuda::OpaqueEvent {
  std::shared_ptr<Moment> latest{};
};

struct fftsmith::driver::cuda::OpaqueUserObject {
  std::shared_ptr<void> object;
};

struct fftsmith::driver::cuda::OpaqueFunction {
  std::shared_ptr<_cl_kernel> kernel;
};

struct fftsmith::driver::cuda::OpaqueModule {
  std::shared_ptr<_cl_program> program;
  std::list<OpaqueFunction> functions{};
};

namespace {

struct Machine {
  Machine() {
    std::array<cl_platform_id, 8> platforms{};
    clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
      if (platform != nullptr && device == nullptr)
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
    }
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
  std::recursive_mutex mutex;
  std::map<const char*, std::size_t> allocations;
  /// The default one comes first.
  std::list<CUstream_st> streams{1};
  std::uint64_t ids = 0;
};

Machine& machine() {
  static auto* const instance = new Machine;
  return *instance;
}

auto locked() { return std::unique_lock(machine().mutex); }

CUstream_st& stream_of(StreamHandle handle) {
  return reinterpret_cast<std::uintptr_t>(handle) <= 2 ? machine().streams.front() : *handle;
}

Status add(StreamHandle handle, Work work) {
  const auto lock = locked();
  CUstream_st& stream = stream_of(handle);
  (stream.capture != nullptr ? stream.capture->work : stream.work).push_back(std::move(work));
  return 0;
}

Status run_all() {
  const auto lock = locked();
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (CUstream_st& stream : machine().streams) {
      if (stream.work.empty() || !stream.work.front()()) continue;
      stream.work.pop_front();
      goes_on = true;
    }
  }
  return 0;
}

template <class Value>
Status give(Value* place, std::type_identity_t<Value> value) {
  *place = value;
  return 0;
}

Status end(const auto* object) {
  delete object;
  return 0;
}

void run(cl_kernel kernel, const LaunchConfig& config, const std::vector<void*>& arguments) {
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    std::array<char, 64> type{};
    clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, type.size(), type.data(), nullptr);
    const std::string_view name = type.data();
    name.ends_with('*') ? clSetKernelArgSVMPointer(kernel, i, arguments[i])
                        : clSetKernelArg(kernel, i, name == "int" ? 4 : 8, &arguments[i]);
  }
  const std::array<std::size_t, 2> group{config.group_size[0], 1};
  const std::array<std::size_t, 2> items{config.groups[0] * group[0], config.groups[1]};
  clEnqueueNDRangeKernel(machine().queue, kernel, 2, nullptr, items.data(), group.data(), 0,
                         nullptr, nullptr);
  clFinish(machine().queue);
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter,misc-use-internal-linkage)
extern "C" {

Status cuInit(unsigned) { return machine().queue != nullptr ? 0 : refused; }
Status cuDriverGetVersion(int* version) { return give(version, 12000); }
Status cuGetErrorString(Status, const char** text) { return give(text, "refused"); }
Status cuDeviceGetCount(int* count) { return give(count, 1); }
Status cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }
Status cuDeviceTotalMem_v2(std::size_t* bytes, int) { return give(bytes, 1 << 30); }

Status cuDeviceGetName(char* name, int room, int) {
  std::strncpy(name, "Simulated CUDA", static_cast<std::size_t>(room));
  return 0;
}

Status cuDeviceGetAttribute(int* value, DeviceAttribute which, int) {
  using enum DeviceAttribute;
  return give(value, which == max_group_size ? 64 : which == local_bytes ? 49152 : 1);
}

Status cuDevicePrimaryCtxRetain(void** context, int) { return give(context, &machine()); }
Status cuStreamGetCtx(StreamHandle, void** context) { return give(context, &machine()); }
Status cuDevicePrimaryCtxRelease_v2(int) { return 0; }
Status cuCtxPushCurrent_v2(ContextHandle) { return 0; }
Status cuCtxPopCurrent_v2(ContextHandle*) { return 0; }
Status cuThreadExchangeStreamCaptureMode(CaptureMode*) { return 0; }

Status cuMemAlloc_v2(void** memory, std::size_t bytes) {
  const auto lock = locked();
  *memory = clSVMAlloc(machine().context, CL_MEM_READ_WRITE, bytes, 0);
  if (*memory == nullptr) return refused;
  std::memset(*memory, 0xff, bytes);
  machine().allocations[static_cast<char*>(*memory)] = bytes;
  return 0;
}

Status cuMemFree_v2(char* memory) {
  const auto lock = locked();
  run_all();
  std::memset(memory, 0xff, machine().allocations.extract(memory).mapped());
  clSVMFree(machine().context, memory);
  return 0;
}

Status cuMemAllocHost_v2(char** memory, std::size_t bytes) { return give(memory, new char[bytes]); }
Status cuMemFreeHost(const char* memory) {
  run_all();
  delete[] memory;
  return 0;
}

Status cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  const auto lock = locked();
  *free = *total = 1 << 30;
  for (const auto& [memory, bytes] : machine().allocations) *free -= bytes;
  return 0;
}

Status cuPointerGetAttributes(unsigned count, const PointerAttribute* asked, void* const* answers,
                              const char* pointer) {
  const auto lock = locked();
  auto found = machine().allocations.upper_bound(pointer);
  if (found == machine().allocations.begin()) return 0;
  const auto& [memory, size] = *--found;
  for (unsigned i = 0; i < count && pointer < memory + size; ++i) {
    using enum PointerAttribute;
    if (asked[i] == type) give(static_cast<MemoryType*>(answers[i]), MemoryType::device);
    if (asked[i] == begin) give(static_cast<const char**>(answers[i]), memory);
    if (asked[i] == bytes) give(static_cast<std::size_t*>(answers[i]), size);
  }
  return 0;
}

Status cuMemcpyAsync(void* to, const void* from, std::size_t bytes, StreamHandle stream) {
  return add(stream, [=] { return std::memcpy(to, from, bytes) == to; });
}

Status cuMemcpy3DAsync_v2(const BoxCopy* box, StreamHandle stream) {
  for (const BoxCopy::End& side : {box->source, box->target}) {
    if (side.pitch < box->width_bytes || side.height < box->height) return refused;
  }
  for (std::size_t row = 0; row < box->depth * box->height; ++row) {
    const auto start = [&](const BoxCopy::End& side) {
      return static_cast<const char*>(side.memory) +
             (row / box->height * side.height + row % box->height) * side.pitch;
    };
    cuMemcpyAsync(const_cast<char*>(start(box->target)), start(box->source), box->width_bytes,
                  stream);
  }
  return 0;
}

Status cuMemsetD8Async(void* memory, unsigned char value, std::size_t bytes, StreamHandle stream) {
  return add(stream, [=] { return std::memset(memory, value, bytes) == memory; });
}

Status cuStreamCreate(StreamHandle* stream, unsigned) {
  const auto lock = locked();
  return give(stream, &machine().streams.emplace_back(CUstream_st{++machine().ids}));
}
Status cuStreamDestroy_v2(StreamHandle) { return 0; }
Status cuStreamSynchronize(StreamHandle) { return run_all(); }
Status cuStreamGetId(StreamHandle stream, std::uint64_t* id) {
  return give(id, stream_of(stream).id);
}

Status cuEventCreate(EventHandle* event, unsigned) { return give(event, new OpaqueEvent); }
Status cuEventDestroy_v2(EventHandle event) { return end(event); }
Status cuEventSynchronize(EventHandle) { return run_all(); }
Status cuEventRecord(EventHandle event, StreamHandle stream) {
  event->latest = std::make_shared<Moment>();
  return add(stream, [moment = event->latest] {
    return (*moment = std::chrono::steady_clock::now()).has_value();
  });
}
Status cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned) {
  return add(stream, [moment = event->latest] { return !moment || moment->has_value(); });
}
Status cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle stop) {
  const Moment from = *start->latest;
  const Moment to = *stop->latest;
  if (!from || !to) return refused;
  return give(milliseconds, std::chrono::duration<float, std::milli>(*to - *from).count());
}

Status cuStreamBeginCapture_v2(StreamHandle stream, int) {
  const auto lock = locked();
  return give(&stream->capture, new OpaqueGraph{++machine().ids});
}
Status cuStreamEndCapture(StreamHandle stream, Graph* graph) {
  return give(graph, std::exchange(stream->capture, nullptr));
}
Status cuStreamGetCaptureInfo_v2(StreamHandle stream, int* status, std::uint64_t* id, Graph* graph,
                                 void*, std::size_t*) {
  *graph = stream_of(stream).capture;
  if (*graph != nullptr) *id = (*graph)->id;
  return give(status, *graph != nullptr ? 1 : 0);
}
Status cuUserObjectCreate(UserObject* made, void* object, void (*destroy)(void*), unsigned,
                          unsigned) {
  return give(made, new OpaqueUserObject{{object, destroy}});
}
Status cuGraphRetainUserObject(Graph graph, UserObject user, unsigned, unsigned) {
  graph->objects.push_back(user->object);
  return end(user);
}
Status cuGraphInstantiateWithFlags(Graph* instance, Graph graph, std::uint64_t) {
  return give(instance, new OpaqueGraph(*graph));
}
Status cuGraphLaunch(Graph instance, StreamHandle stream) {
  for (const Work& work : instance->work) add(stream, work);
  return 0;
}
Status cuGraphDestroy(Graph graph) { return end(graph); }
Status cuGraphExecDestroy(Graph instance) { return run_all() + end(instance); }

Status cuModuleLoadDataEx(ModuleHandle* module, const char* ptx, unsigned, const JitOption*,
                          void**) {
  std::string text;
  for (const char* digits = std::strchr(ptx, '"') + 1; *digits != '"'; digits += 2)
    text += static_cast<char>(std::stoi(std::string(digits, 2), nullptr, 16));
  // NVIDIA's own instructions are left out, and so is the return that pocl miscompiles.
  const char* source = text.c_str() + text.find('\n') + 1;
  const bool is_for_cuda = text.find("-DFFTSMITH_CUDA") < text.find('\n');
  const auto lock = locked();
  const std::shared_ptr<_cl_program> program(
      clCreateProgramWithSource(machine().context, 1, &source, nullptr, nullptr), clReleaseProgram);
  if (!is_for_cuda ||
      clBuildProgram(program.get(), 0, nullptr, "-w -cl-kernel-arg-info -DFFTSMITH_CUDA", nullptr,
                     nullptr) != CL_SUCCESS)
    return refused;
  return give(module, new OpaqueModule{program});
}
Status cuModuleUnload(ModuleHandle module) { return end(module); }
Status cuModuleGetFunction(Function* function, ModuleHandle module, const char* name) {
  const auto lock = locked();
  cl_kernel kernel = clCreateKernel(module->program.get(), name, nullptr);
  if (kernel == nullptr) return refused;
  return give(function, &module->functions.emplace_back(OpaqueFunction{{kernel, clReleaseKernel}}));
}
Status cuFuncGetAttribute(int* value, FunctionAttribute, Function) { return give(value, 64); }
Status cuFuncSetAttribute(Function, FunctionAttribute, int) { return 0; }

Status cuLaunchKernelEx(const LaunchConfig* config, Function function, void* const* places,
                        void**) {
  const auto lock = locked();
  for (const LaunchAttribute& attribute : std::span(config->attributes, config->attribute_count)) {
    if (attribute.kind == LaunchAttribute::Kind::cluster_size &&
        config->groups[0] % attribute.value[0] != 0)
      return refused;
  }
  cl_kernel kernel = function->kernel.get();
  cl_uint count = 0;
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  std::vector<void*> arguments;
  for (cl_uint i = 0; i < count; ++i) {
    std::array<char, 64> name{};
    clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, name.size(), name.data(), nullptr);
    arguments.push_back(*static_cast<void**>(places[i]));
    if (std::string_view(name.data()) == "members" && arguments.back() == nullptr) return 0;
  }
  return add(config->stream, [kernel = function->kernel, config = *config, arguments] {
    run(kernel.get(), config, arguments);
    return true;
  });
}

}  // extern "C"
// NOLINTEND(readability-named-parameter,misc-use-internal-linkage)
