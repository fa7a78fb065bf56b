#pragma once

// All that the library asks of a driver; opencl/ implements it. The floors above only pass handles
// on. Whatever the driver refuses throws an Error with its status.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fftsmith/devices.hpp"
#include "fftsmith/handles.hpp"
#include "generator/model/profile.hpp"
#include "runtime/driver/known_drivers.hpp"

struct _cl_kernel;
struct _cl_program;

namespace fftsmith {
struct KernelCode;
}

namespace fftsmith::driver {

using Memory = std::shared_ptr<_cl_mem>;
using Program = std::shared_ptr<_cl_program>;

struct MemoryInfo {
  /// Its parent if it is a sub-buffer, or else itself, and the bytes of that which it covers.
  cl_mem root;
  Int begin;
  Int end;
  bool is_readable;
  bool is_writable;
  /// Of the host's memory that it lies in, or 0.
  std::uintptr_t host_address;
};

MemoryInfo info_of(cl_mem memory);

/// Holds a reference to a context.
class Context {
 public:
  explicit Context(cl_context context);
  /// A new one, of this device alone.
  static Context of(cl_device_id device);

  [[nodiscard]] cl_context get() const { return handle_.get(); }
  /// The least that any of its devices reports.
  [[nodiscard]] Int least_local_bytes() const;

  [[nodiscard]] Memory allocate(std::size_t bytes) const;
  [[nodiscard]] Memory upload(std::span<const std::byte> contents, bool is_writable = false) const;
  /// Host memory that the device can reach: pinned, if the device has a memory of its own.
  [[nodiscard]] Memory allocate_on_host(std::size_t bytes) const;
  /// A buffer that lies in the caller's memory. What kernels write is there once it is mapped.
  [[nodiscard]] Memory wrap(std::span<const std::byte> memory, bool is_writable) const;
  /// Throws ErrorCode::invalid_buffer unless the memory is a buffer of this context.
  void check_buffer(const char* name, cl_mem memory) const;

 private:
  std::shared_ptr<_cl_context> handle_;
};

/// A buffer that is replaced whenever more is asked of it.
class GrowingBuffer {
 public:
  /// Its size is a multiple of this.
  static constexpr Int unit = 16;

  /// Says whether the buffer is new.
  bool reserve(const Context& context, std::size_t bytes);

  [[nodiscard]] cl_mem get() const { return memory_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Memory memory_;
  std::size_t bytes_ = 0;
};

/// It keeps its arguments, so it is for one thread at a time.
struct Kernel {
  std::shared_ptr<_cl_kernel> handle{};
  /// The largest work-group that it can be launched with.
  Int max_group_size = 0;
  Int local_bytes = 0;

  void set(std::size_t index, const auto& value) const { set(index, &value, sizeof value); }
  void set(std::size_t index, const void* value, std::size_t bytes) const;
};

/// A launch's work-groups. They lie in rows of equal length.
struct Grid {
  std::size_t groups;
  std::size_t group_size;
  std::size_t rows = 1;
};

enum class Progress { pending, done, failed };

Progress progress_of(const Event& event);
/// From the start of one launch to the end of another, on a timed queue.
Int nanoseconds_between(const Event& first, const Event& last);

/// A buffer as host memory. Its end queues the unmapping, so its queue must outlive it.
using Mapping = std::shared_ptr<std::byte>;

class Queue {
 public:
  explicit Queue(cl_command_queue borrowed);
  [[nodiscard]] Queue retained() const;

  [[nodiscard]] cl_command_queue get() const { return handle_.get(); }
  [[nodiscard]] cl_context context() const;
  [[nodiscard]] cl_device_id device() const;
  [[nodiscard]] bool is_in_order() const;

  /// The event is null unless it is wanted.
  Event launch(const Kernel& kernel, const Grid& grid, std::span<const cl_event> wait_for = {},
               bool wants_event = false) const;
  /// Follows all that was queued. Null if the driver refuses.
  [[nodiscard]] Event marker() const;
  /// Follows the events, or with none all that was queued.
  [[nodiscard]] Event marker_after(std::span<const cl_event> wait_for) const;
  void clear(const GrowingBuffer& buffer) const;
  /// Blocks.
  void read(cl_mem memory, std::span<std::byte> into) const;
  /// These three do not block: the host's memory is the driver's until they are done.
  void start_write(cl_mem memory, std::span<const std::byte> from) const;
  [[nodiscard]] Event start_read(cl_mem memory, std::span<std::byte> into) const;
  [[nodiscard]] Mapping start_map(const Memory& memory, std::size_t bytes) const;
  void flush() const;
  void finish() const;

 private:
  friend class Device;
  using Release = void (*)(cl_command_queue);
  Queue(cl_command_queue queue, Release release) : handle_(queue, release) {}

  std::unique_ptr<_cl_command_queue, Release> handle_;
};

/// Those of every platform. Throws if there are none.
std::vector<DeviceInfo> all_devices();

Identity identity_of(cl_device_id device);

/// The device's limits, and what is known of its family. Its local memory may be more than it
/// reports, which a bake then has to verify. Throws if no kernel of ours can run on it.
DeviceProfile profile_of(cl_device_id device);

/// A device in a context. It holds a reference to both, and any thread may use it.
class Device {
 public:
  Device(cl_context in_context, cl_device_id device);

  [[nodiscard]] cl_device_id get() const { return handle_.get(); }

  /// It waits for its work as it ends.
  [[nodiscard]] Queue new_queue(bool is_timed = false) const;
  /// Throws ErrorCode::invalid_argument unless the queue is for this device and context.
  void check_queue(const Queue& queue) const;

  /// What the compiler is given beside the text.
  [[nodiscard]] std::string build_options(const KernelCode& code) const;
  /// Throws ErrorCode::build_failed with the compiler's log.
  [[nodiscard]] Program compile(const KernelCode& code) const;
  /// Empty if the driver has none to give.
  [[nodiscard]] std::vector<std::byte> binary_of(const Program& program) const;
  /// Null if the binary is empty, the driver refuses it, or it lacks the kernel.
  [[nodiscard]] Program restore(const KernelCode& code, std::span<const std::byte> binary) const;
  [[nodiscard]] Kernel new_kernel(const Program& program, const std::string& name) const;

  const Context context;
  const Identity identity;
  const DriverTraits& traits;

 private:
  std::shared_ptr<_cl_device_id> handle_;
};

}  // namespace fftsmith::driver
