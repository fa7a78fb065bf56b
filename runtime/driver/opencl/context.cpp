// A context, and the memory and queues in it.

#include <array>
#include <limits>

#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith::driver::opencl {
namespace {

const char* meaning_of(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
      return " (the device has no room for the buffer)";
    case CL_OUT_OF_RESOURCES:
      return " (the device is out of resources; if it refuses a kernel, lower max_local_bytes or "
             "max_group_size)";
    case CL_OUT_OF_HOST_MEMORY:
      return " (the host is out of memory)";
    case CL_INVALID_CONTEXT:
    case CL_INVALID_DEVICE:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_EVENT:
    case CL_INVALID_EVENT_WAIT_LIST:
      return " (a handle is not valid, or belongs to another context)";
    default:
      return "";
  }
}

template <class Value>
Value memory_info(cl_mem memory, cl_mem_info name) {
  return query<Value>("query a buffer", clGetMemObjectInfo, memory, name);
}

template <class Value>
Value queue_info(const Queue& queue, cl_command_queue_info name) {
  return query<Value>("query the queue", clGetCommandQueueInfo, queue.get(), name);
}

Memory new_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, const void* contents,
                  const char* action = "allocate a buffer") {
  return {create(action, clCreateBuffer, context, flags, bytes, const_cast<void*>(contents)),
          clReleaseMemObject};
}

class TimedLaunch final : public Timing {
 public:
  explicit TimedLaunch(Event event) : event_(std::move(event)) {}

  void wait() const override { event_.wait(); }
  [[nodiscard]] Int nanoseconds_to(const Timing& last) const override {
    return static_cast<Int>(static_cast<const TimedLaunch&>(last).stamp(CL_PROFILING_COMMAND_END) -
                            stamp(CL_PROFILING_COMMAND_START));
  }

 private:
  [[nodiscard]] cl_ulong stamp(cl_profiling_info name) const {
    return query<cl_ulong>("read a time", clGetEventProfilingInfo, event_.get(), name);
  }

  Event event_;
};

}  // namespace

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  throw Error(ErrorCode::opencl_failed,
              fmt::format("cannot {}: OpenCL status {}{}", action, status, meaning_of(status)),
              status);
}

Context::Context(cl_context context) {
  if (context == nullptr) fail(ErrorCode::invalid_argument, "the context is null");
  check(clRetainContext(context), "retain the context");
  handle_.reset(context, clReleaseContext);
}

Context Context::of(cl_device_id device) {
  const auto platform = device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  const std::shared_ptr<_cl_context> made(
      create("create a context", clCreateContext, properties.data(), 1U, &device, nullptr, nullptr),
      clReleaseContext);
  return Context(made.get());
}

Int Context::least_local_bytes() const {
  cl_ulong least = std::numeric_limits<Int>::max();
  for (cl_device_id device : query_list<cl_device_id>("query the context", clGetContextInfo, get(),
                                                      cl_context_info{CL_CONTEXT_DEVICES}))
    least = std::min(least, device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
  return static_cast<Int>(least);
}

Memory Context::allocate(std::size_t bytes) const {
  return new_buffer(get(), CL_MEM_READ_WRITE, bytes, nullptr);
}

Memory Context::upload(std::span<const std::byte> contents, bool is_writable) const {
  const cl_mem_flags access = is_writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  return new_buffer(get(), access | CL_MEM_COPY_HOST_PTR, contents.size(), contents.data());
}

Memory Context::allocate_on_host(std::size_t bytes) const {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  const std::string action = mebibytes < 1024
                                 ? fmt::format("allocate {:.4g} MiB", mebibytes)
                                 : fmt::format("allocate {:.4g} GiB", mebibytes / 1024);
  return new_buffer(get(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr,
                    action.c_str());
}

Memory Context::wrap(std::span<const std::byte> memory, bool is_writable) const {
  const cl_mem_flags access = is_writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  return new_buffer(get(), access | CL_MEM_USE_HOST_PTR, memory.size(), memory.data());
}

Queue::Queue(cl_command_queue borrowed) : handle_(borrowed, [](cl_command_queue) {}) {
  if (borrowed == nullptr) fail(ErrorCode::invalid_argument, "the queue is null");
}

Queue Queue::retained() const {
  check(clRetainCommandQueue(get()), "retain the queue");
  return {get(), [](cl_command_queue queue) { clReleaseCommandQueue(queue); }};
}

cl_context Queue::context() const { return queue_info<cl_context>(*this, CL_QUEUE_CONTEXT); }

cl_device_id Queue::device() const { return queue_info<cl_device_id>(*this, CL_QUEUE_DEVICE); }

bool Queue::is_in_order() const {
  return (queue_info<cl_command_queue_properties>(*this, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

MemoryInfo Queue::inspect(const char* name, cl_mem memory) const {
  if (memory_info<cl_context>(memory, CL_MEM_CONTEXT) != context()) {
    throw Error(ErrorCode::invalid_buffer,
                fmt::format("the {} buffer belongs to another context than the plan", name),
                CL_INVALID_CONTEXT);
  }
  if (memory_info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    fail(ErrorCode::invalid_buffer, "the {} is an image or a pipe; it must be a buffer", name);

  const auto flags = memory_info<cl_mem_flags>(memory, CL_MEM_FLAGS);
  cl_mem parent = memory_info<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto begin = parent != nullptr ? memory_info<std::size_t>(memory, CL_MEM_OFFSET) : 0;
  const bool is_hosts = (flags & CL_MEM_USE_HOST_PTR) != 0;
  return {.root = parent != nullptr ? parent : memory,
          .origin = static_cast<Int>(begin),
          .begin = static_cast<Int>(begin),
          .end = static_cast<Int>(begin + memory_info<std::size_t>(memory, CL_MEM_SIZE)),
          .is_readable = (flags & CL_MEM_WRITE_ONLY) == 0,
          .is_writable = (flags & CL_MEM_READ_ONLY) == 0,
          .address = is_hosts ? memory_info<std::uintptr_t>(memory, CL_MEM_HOST_PTR) : 0};
}

Event Queue::launch(const Kernel& kernel, const Grid& grid, std::span<const cl_event> wait_for,
                    bool wants_event) const {
  const std::array items{grid.groups / grid.rows * grid.group_size, grid.rows};
  const std::array group{grid.group_size, std::size_t{1}};
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(
            get(), static_cast<const CompiledKernel&>(kernel).handle.get(), grid.rows > 1 ? 2 : 1,
            nullptr, items.data(), group.data(), static_cast<cl_uint>(wait_for.size()),
            wait_for.empty() ? nullptr : wait_for.data(), wants_event ? &event : nullptr),
        "enqueue a kernel");
  return Event(event);
}

std::unique_ptr<const Timing> Queue::timed(const std::function<Event()>& launch) const {
  return std::make_unique<TimedLaunch>(launch());
}

Event Queue::marker() const {
  cl_event event = nullptr;
  return Event(clEnqueueMarkerWithWaitList(get(), 0, nullptr, &event) == CL_SUCCESS ? event
                                                                                    : nullptr);
}

Event Queue::marker_after(std::span<const cl_event> wait_for) const {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(get(), static_cast<cl_uint>(wait_for.size()),
                                    wait_for.empty() ? nullptr : wait_for.data(), &event),
        "enqueue a marker");
  return Event(event);
}

void Queue::clear(cl_mem memory, std::size_t bytes) const {
  const std::array<std::byte, GrowingBuffer::unit> zeros{};
  check(
      clEnqueueFillBuffer(get(), memory, zeros.data(), zeros.size(), 0, bytes, 0, nullptr, nullptr),
      "clear a buffer");
}

void Queue::read(cl_mem memory, std::span<std::byte> into) const {
  check(
      clEnqueueReadBuffer(get(), memory, CL_TRUE, 0, into.size(), into.data(), 0, nullptr, nullptr),
      "read a buffer");
}

void Queue::start_write(cl_mem memory, std::span<const std::byte> from) const {
  check(clEnqueueWriteBuffer(get(), memory, CL_FALSE, 0, from.size(), from.data(), 0, nullptr,
                             nullptr),
        "write a buffer");
}

Event Queue::start_read(cl_mem memory, std::span<std::byte> into) const {
  cl_event event = nullptr;
  check(
      clEnqueueReadBuffer(get(), memory, CL_FALSE, 0, into.size(), into.data(), 0, nullptr, &event),
      "read a buffer");
  return Event(event);
}

Mapping Queue::start_map(const Memory& memory, std::size_t bytes) const {
  void* const data =
      create("map a buffer", clEnqueueMapBuffer, get(), memory.get(), cl_bool{CL_FALSE},
             cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, std::size_t{0}, bytes, 0U, nullptr, nullptr);
  return {static_cast<std::byte*>(data), [queue = get(), memory](std::byte* mapped) {
            clEnqueueUnmapMemObject(queue, memory.get(), mapped, 0, nullptr, nullptr);
          }};
}

void Queue::flush() const { check(clFlush(get()), "flush a queue"); }

void Queue::finish() const { check(clFinish(get()), "complete the transform"); }

Progress progress_of(const Event& event) {
  const auto status = query<cl_int>("query an event", clGetEventInfo, event.get(),
                                    cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
  if (status < CL_COMPLETE) return Progress::failed;
  return status == CL_COMPLETE ? Progress::done : Progress::pending;
}

}  // namespace fftsmith::driver::opencl
