#pragma once

#include <optional>

#include "runtime/host/arrays.hpp"
#include "runtime/host/piece_plan.hpp"

namespace fftsmith::host {

/// Runs kernels on the caller's own arrays, on a device that shares the host's memory.
class ZeroCopy {
 public:
  ZeroCopy(const Transform& whole, const DeviceInfo& device, const HostOptions& options)
      : plan_(whole, Staging::none, device, options) {}

  /// Kernels need a complex value aligned to its whole size, and C++ only to half of it.
  [[nodiscard]] bool is_aligned(const Call& call) const;
  void run(const Call& call);

  [[nodiscard]] std::size_t held_bytes() const { return plan_.held_bytes(); }
  [[nodiscard]] const Plan& plan() const { return plan_.plan(); }

 private:
  void run_piece(const driver::opencl::Queue& queue, const Call& call, const Piece& piece) const;

  PiecePlan plan_;
  /// Kept from one call to the next.
  std::optional<driver::opencl::Queue> queue_;
};

}  // namespace fftsmith::host
