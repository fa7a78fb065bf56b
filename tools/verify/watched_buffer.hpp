#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/cuda.hpp"
#include "tools/verify/storage.hpp"

namespace fftsmith::verify {

/// Where a trial runs: on an OpenCL queue, or without one on CUDA's default stream.
struct QueueOrCuda : std::optional<cl::CommandQueue> {
  QueueOrCuda() = default;
  QueueOrCuda(const cl::CommandQueue& queue) : optional(queue) {}
  QueueOrCuda(const cl::Context& context, const cl::Device& device)
      : optional(std::in_place, context, device) {}

  [[nodiscard]] std::optional<cl::Context> context() const {
    return has_value() ? std::optional(value().getInfo<CL_QUEUE_CONTEXT>()) : std::nullopt;
  }
};

/// A device buffer that remembers what it held and where it may change.
/// It starts as poison, so that a stray read spoils the result and a stray write or move shows.
class WatchedBuffer {
 public:
  WatchedBuffer(std::string name, Scalar type, std::size_t bytes);

  /// Makes a cell part of the input.
  void set(Cell cell, Bits bits);
  void allow_change(Cell cell) { assign(cell, Role::writable); }
  /// With no context, to CUDA's memory.
  void upload(const std::optional<cl::Context>& context);
  void download(const QueueOrCuda& queue);
  /// Makes what the device has written, where it was allowed to, input to be kept.
  void freeze(const QueueOrCuda& queue);

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] std::byte* pointer() const { return on_cuda_ ? on_cuda_->data() : nullptr; }
  [[nodiscard]] Bits before(Cell cell) const;
  [[nodiscard]] Bits after(Cell cell) const;
  /// Describes the changes that were not allowed, if there were any.
  [[nodiscard]] std::optional<std::string> trespass() const;

 private:
  enum class Role : unsigned char { unused, input, writable };

  void assign(Cell cell, Role role);

  std::string name_;
  /// One for each byte.
  std::vector<Role> roles_;
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
  cl::Buffer buffer_;
  std::optional<tools::CudaBuffer> on_cuda_;
};

}  // namespace fftsmith::verify
