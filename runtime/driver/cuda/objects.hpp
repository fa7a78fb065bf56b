#pragma once

#include <mutex>
#include <optional>

#include "runtime/driver/cuda.hpp"
#include "runtime/driver/cuda/api.hpp"

namespace fftsmith::driver::opencl {
class Device;
}

namespace fftsmith::driver::cuda {

Memory allocate(const SharedContext& context, std::size_t bytes);

using SharedEvent = std::shared_ptr<OpaqueEvent>;
SharedEvent new_event(const SharedContext& context, unsigned flags);

class Kernel final : public driver::Kernel {
 public:
  Kernel(Program program, Function function, std::vector<LaunchAttribute> attributes,
         std::size_t parameters);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  void launch(const Grid& grid, StreamHandle stream) const;
  void set_bytes(std::size_t index, const void* value, std::size_t bytes) override;

 private:
  Program program_;
  Function function_;
  std::vector<LaunchAttribute> attributes_;
  std::vector<std::uint64_t> arguments_;
  std::vector<void*> places_;
};

/// What a stream's launches go into while it is captured.
struct Capture {
  std::uint64_t id = 0;
  Graph graph = nullptr;

  /// Until the graph and all its instances have ended.
  void keep(std::shared_ptr<const void> object) const;
};

/// Ends the objects that graphs have let go of. CUDA tells of that where it may not be called.
void end_what_graphs_kept();

class Stream final : public Queue {
 public:
  Stream(const SharedContext& of_context, StreamHandle borrowed);

  [[nodiscard]] bool is_in_order() const override { return true; }
  [[nodiscard]] MemoryInfo inspect(const char* name, cl_mem memory) const override;
  Event launch(const driver::Kernel& kernel, const Grid& grid, std::span<const cl_event> wait_for,
               bool wants_event) const override;
  [[nodiscard]] std::unique_ptr<const Timing> timed(
      const std::function<Event()>& launch) const override;
  [[nodiscard]] Event marker_after(std::span<const cl_event> wait_for) const override;
  void clear(cl_mem memory, std::size_t bytes) const override;
  void read(cl_mem memory, std::span<std::byte> into) const override;
  void finish() const override;

  void write(cl_mem memory, std::span<const std::byte> from) const;
  /// A new one that waits for no other stream, and for its own work as it ends.
  static std::unique_ptr<Stream> own(const SharedContext& context);

  const SharedContext context;
  const StreamHandle handle;  // NOLINT(misc-misplaced-const)
  std::optional<Capture> capture;

 private:
  std::shared_ptr<CUstream_st> owner_;
};

class Device final : public driver::Device {
 public:
  explicit Device(SharedContext in_context);

  [[nodiscard]] Key key() const override { return {context->handle, nullptr}; }
  [[nodiscard]] DeviceProfile profile() const override;
  [[nodiscard]] Memory allocate(std::size_t bytes) const override {
    return cuda::allocate(context, bytes);
  }
  [[nodiscard]] Memory upload(std::span<const std::byte> contents, bool is_writable) const override;
  [[nodiscard]] std::unique_ptr<Pool> new_pool(std::size_t bytes, std::size_t most_copies,
                                               bool are_zeros) const override;
  [[nodiscard]] std::unique_ptr<Queue> own_queue(bool /*is_timed*/) const override {
    return Stream::own(context);
  }
  [[nodiscard]] Program compile(const KernelCode& code) const override;
  [[nodiscard]] std::vector<std::byte> binary_of(const Program& program) const override;
  [[nodiscard]] std::unique_ptr<driver::Kernel> new_kernel(const Program& program,
                                                           const std::string& name) const override;

  const SharedContext context;

 private:
  [[nodiscard]] int attribute(DeviceAttribute which) const;
  [[nodiscard]] Program load(const KernelCode& code,
                             std::span<const std::byte> binary) const override;

  /// Its context takes time and device memory, so a process that finds all in a cache makes none.
  mutable std::shared_ptr<const opencl::Device> compiler_;
  mutable std::mutex compiler_mutex_;
};

}  // namespace fftsmith::driver::cuda
