#pragma once

#include <span>
#include <vector>

#include "fftsmith/plan.hpp"
#include "runtime/driver/opencl.hpp"
#include "runtime/host/pieces.hpp"
#include "runtime/host/weighed_plan.hpp"

namespace fftsmith::host {

/// The pieces of a transform that fit a device, their plan, and the spectrum of the last filter.
class PiecePlan {
 public:
  PiecePlan(const Transform& whole, Staging staging, const DeviceInfo& info,
            const HostOptions& options);

  /// Blocks. It does nothing for the filter that it has, and so for none.
  void set_filter(std::span<const std::byte> filter);
  /// In place, it ignores `output`.
  [[nodiscard]] Event enqueue(const driver::opencl::Queue& queue, Direction direction,
                              const Piece& piece, BufferView input, BufferView output) const;
  /// Scratch, tables and spectrum.
  [[nodiscard]] std::size_t held_bytes() const;
  [[nodiscard]] const Plan& plan() const { return plan_.get(); }

  const driver::opencl::Device& device;
  const Pieces pieces;

 private:
  WeighedPlan plan_;
  driver::Memory spectrum_;
  std::vector<std::byte> filter_;
};

}  // namespace fftsmith::host
