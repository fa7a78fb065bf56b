#pragma once

// The driver layer on OpenCL, and what host arrays and the clFFT drop-in need of it besides.

#include "fftsmith/devices.hpp"
#include "runtime/driver/driver.hpp"

namespace fftsmith::driver::opencl {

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

 private:
  std::shared_ptr<_cl_context> handle_;
};

enum class Progress { pending, done, failed };

Progress progress_of(const Event& event);

/// A buffer as host memory. Its end queues the unmapping, so its queue must outlive it.
using Mapping = std::shared_ptr<std::byte>;

class Queue final : public driver::Queue {
 public:
  explicit Queue(cl_command_queue borrowed);
  [[nodiscard]] Queue retained() const;

  [[nodiscard]] cl_command_queue get() const { return handle_.get(); }
  [[nodiscard]] cl_context context() const;
  [[nodiscard]] cl_device_id device() const;

  [[nodiscard]] bool is_in_order() const override;
  [[nodiscard]] MemoryInfo inspect(const char* name, cl_mem memory) const override;
  Event launch(const Kernel& kernel, const Grid& grid, std::span<const cl_event> wait_for,
               bool wants_event) const override;
  [[nodiscard]] std::unique_ptr<const Timing> timed(
      const std::function<Event()>& launch) const override;
  [[nodiscard]] Event marker_after(std::span<const cl_event> wait_for) const override;
  void clear(cl_mem memory, std::size_t bytes) const override;
  void read(cl_mem memory, std::span<std::byte> into) const override;
  void finish() const override;

  /// Follows all that was queued. Null if the driver refuses.
  [[nodiscard]] Event marker() const;
  /// These three do not block: the host's memory is the driver's until they are done.
  void start_write(cl_mem memory, std::span<const std::byte> from) const;
  [[nodiscard]] Event start_read(cl_mem memory, std::span<std::byte> into) const;
  [[nodiscard]] Mapping start_map(const Memory& memory, std::size_t bytes) const;
  void flush() const;

 private:
  friend class Device;
  using Release = void (*)(cl_command_queue);
  Queue(cl_command_queue queue, Release release) : handle_(queue, release) {}

  std::unique_ptr<_cl_command_queue, Release> handle_;
};

/// Those of every platform. Throws if there are none.
std::vector<DeviceInfo> all_devices();

Identity identity_of(cl_device_id device);
/// As Device::profile(), with no context.
DeviceProfile profile_of(cl_device_id device);

/// It holds a reference to the device and the context.
class Device final : public driver::Device {
 public:
  Device(cl_context in_context, cl_device_id device);

  [[nodiscard]] cl_device_id get() const { return handle_.get(); }
  /// As own_queue().
  [[nodiscard]] Queue new_queue(bool is_timed = false) const;
  /// Throws ErrorCode::invalid_argument unless the queue is for this device and context.
  void check_queue(const Queue& queue) const;

  [[nodiscard]] Key key() const override { return {context.get(), get()}; }
  [[nodiscard]] DeviceProfile profile() const override { return profile_of(get()); }
  [[nodiscard]] Memory allocate(std::size_t bytes) const override {
    return context.allocate(bytes);
  }
  [[nodiscard]] Memory upload(std::span<const std::byte> contents,
                              bool is_writable) const override {
    return context.upload(contents, is_writable);
  }
  [[nodiscard]] std::unique_ptr<Pool> new_pool(std::size_t bytes, std::size_t most_copies,
                                               bool are_zeros) const override;
  [[nodiscard]] std::unique_ptr<driver::Queue> own_queue(bool is_timed) const override {
    return std::make_unique<Queue>(new_queue(is_timed));
  }
  [[nodiscard]] Program compile(const KernelCode& code) const override {
    return compile(code, build_options(code));
  }
  [[nodiscard]] Program compile(const KernelCode& code, const std::string& options) const;
  [[nodiscard]] std::vector<std::byte> binary_of(const Program& program) const override;
  [[nodiscard]] std::unique_ptr<Kernel> new_kernel(const Program& program,
                                                   const std::string& name) const override;

  const Context context;

 private:
  [[nodiscard]] Program load(const KernelCode& code,
                             std::span<const std::byte> binary) const override;

  std::shared_ptr<_cl_device_id> handle_;
};

/// One of NVIDIA's devices with this compute capability, in a context of its own. Its binaries are
/// PTX. The driver need not be registered with the loader. Throws if there is none.
std::shared_ptr<const Device> nvidia_compiler(int major, int minor);

}  // namespace fftsmith::driver::opencl
