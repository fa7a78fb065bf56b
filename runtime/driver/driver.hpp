#pragma once

// All that plans, caches and the tuner ask of a driver; opencl.hpp and cuda.hpp implement it. They
// only pass handles on, so under CUDA a `cl_mem` holds a device pointer. Whatever the driver
// refuses throws an Error with its status.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fftsmith/handles.hpp"
#include "generator/model/profile.hpp"
#include "runtime/driver/known_drivers.hpp"

namespace fftsmith {
struct KernelCode;
}

namespace fftsmith::driver {

using Memory = std::shared_ptr<_cl_mem>;
using Program = std::shared_ptr<void>;

struct MemoryInfo {
  /// Its parent if it is a sub-buffer, or else itself. Null where all memory has one address space.
  cl_mem root = nullptr;
  /// The byte of that which the handle stands for, and the bytes that may be reached from there.
  Int origin = 0;
  Int begin = 0;
  Int end = 0;
  bool is_readable = true;
  bool is_writable = true;
  /// If the caller chose it, and so may have misaligned it; or else 0.
  std::uintptr_t address = 0;
};

/// It keeps its arguments, so it is for one thread at a time.
class Kernel {
 public:
  virtual ~Kernel() = default;

  void set(std::size_t index, const auto& value) { set_bytes(index, &value, sizeof value); }
  virtual void set_bytes(std::size_t index, const void* value, std::size_t bytes) = 0;

  /// The largest work-group that it can be launched with.
  Int max_group_size = 0;
  Int local_bytes = 0;
};

/// A launch's work-groups. They lie in rows of equal length.
struct Grid {
  std::size_t groups;
  std::size_t group_size;
  std::size_t rows = 1;
};

/// A launch on a timed queue.
class Timing {
 public:
  virtual ~Timing() = default;

  /// Throws if the launch failed.
  virtual void wait() const = 0;
  /// From its start to the end of another, which must be over.
  [[nodiscard]] virtual Int nanoseconds_to(const Timing& last) const = 0;
};

using Timings = std::vector<std::unique_ptr<const Timing>>;

/// A CUDA stream is in order, and neither takes nor makes an Event.
class Queue {
 public:
  virtual ~Queue() = default;

  [[nodiscard]] virtual bool is_in_order() const = 0;
  /// Throws ErrorCode::invalid_buffer unless its kernels can reach the memory.
  [[nodiscard]] virtual MemoryInfo inspect(const char* name, cl_mem memory) const = 0;

  /// The event is null unless it is wanted.
  virtual Event launch(const Kernel& kernel, const Grid& grid, std::span<const cl_event> wait_for,
                       bool wants_event) const = 0;
  /// `launch` must want its event.
  [[nodiscard]] virtual std::unique_ptr<const Timing> timed(
      const std::function<Event()>& launch) const = 0;
  /// Follows the events, or with none all that was queued.
  [[nodiscard]] virtual Event marker_after(std::span<const cl_event> wait_for) const = 0;
  /// A multiple of GrowingBuffer::unit bytes.
  virtual void clear(cl_mem memory, std::size_t bytes) const = 0;
  /// Blocks.
  virtual void read(cl_mem memory, std::span<std::byte> into) const = 0;
  virtual void finish() const = 0;
};

/// Copies of a buffer that no two enqueues may use at once: a plan's scratch, or the counters of
/// its shared launches. It is for one thread at a time.
class Pool {
 public:
  struct Loan {
    cl_mem memory;
    /// take_back() needs the event of the enqueue's last launch.
    bool needs_event = false;
  };

  virtual ~Pool() = default;

  [[nodiscard]] virtual cl_mem first() const = 0;
  /// A copy that is free once the queue gets to it, and to the events that it adds to `waits`.
  virtual Loan lend(const Queue& queue, std::vector<cl_event>& waits) = 0;
  /// Ends the latest loan, after the launches that use it.
  virtual void take_back(const Queue& queue, const Event& done) = 0;
  /// The same where the driver refused one of them. Any that it had accepted will still run.
  virtual void abandon(const Queue& queue, bool has_launched) = 0;
};

/// What a driver's compiler is given beside the text.
std::string build_options(const DriverTraits& traits, const KernelCode& code);

/// A device in a context, owned by a SharedDevice. Any thread may use it. Its kernels and pools
/// serve only its own queues.
class Device : public std::enable_shared_from_this<Device> {
 public:
  explicit Device(Identity its) : identity(std::move(its)), traits(traits_of(identity)) {}
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// Equal for devices whose programs and memory are good for each other.
  using Key = std::pair<const void*, const void*>;
  [[nodiscard]] virtual Key key() const = 0;
  /// The device's limits, and what is known of its family. Its local memory may be more than it
  /// reports, which a bake then has to verify. Throws if no kernel of ours can run on it.
  [[nodiscard]] virtual DeviceProfile profile() const = 0;

  [[nodiscard]] virtual Memory allocate(std::size_t bytes) const = 0;
  [[nodiscard]] virtual Memory upload(std::span<const std::byte> contents,
                                      bool is_writable) const = 0;
  /// With `are_zeros`, each copy begins so, and its users leave it so.
  [[nodiscard]] virtual std::unique_ptr<Pool> new_pool(std::size_t bytes, std::size_t most_copies,
                                                       bool are_zeros) const = 0;
  /// It waits for its work as it ends.
  [[nodiscard]] virtual std::unique_ptr<Queue> own_queue(bool is_timed) const = 0;

  [[nodiscard]] std::string build_options(const KernelCode& code) const {
    return driver::build_options(traits, code);
  }
  /// Throws ErrorCode::build_failed with the compiler's log.
  [[nodiscard]] virtual Program compile(const KernelCode& code) const = 0;
  /// Empty if the driver has none to give.
  [[nodiscard]] virtual std::vector<std::byte> binary_of(const Program& program) const = 0;
  /// Null if the binary is empty, the driver refuses it, or it lacks the kernel.
  [[nodiscard]] Program restore(const KernelCode& code, std::span<const std::byte> binary) const;
  [[nodiscard]] virtual std::unique_ptr<Kernel> new_kernel(const Program& program,
                                                           const std::string& name) const = 0;

  const Identity identity;
  const DriverTraits& traits;

 private:
  [[nodiscard]] virtual Program load(const KernelCode& code,
                                     std::span<const std::byte> binary) const = 0;
};

using SharedDevice = std::shared_ptr<const Device>;

/// A buffer that is replaced whenever more is asked of it.
class GrowingBuffer {
 public:
  /// Its size is a multiple of this.
  static constexpr Int unit = 16;

  /// From a device or a context. Says whether the buffer is new.
  bool reserve(const auto& source, std::size_t bytes) {
    if (bytes <= bytes_) return false;
    // The device may have room for only one of the two.
    *this = {};
    const std::size_t whole = as_size(round_up(static_cast<Int>(bytes), unit));
    memory_ = source.allocate(whole);
    bytes_ = whole;
    return true;
  }

  [[nodiscard]] cl_mem get() const { return memory_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Memory memory_;
  std::size_t bytes_ = 0;
};

}  // namespace fftsmith::driver
