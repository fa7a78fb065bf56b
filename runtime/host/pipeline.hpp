#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "runtime/host/slot.hpp"

namespace fftsmith::host {

/// Takes pieces through buffers of its own. While the device has one, the calling thread fills the
/// next and another thread empties the last. That one never calls OpenCL, which not every driver
/// allows. Pieces that have threads of their own are each taken all the way by one.
class Pipeline {
 public:
  /// Fills or empties the memory of one side of a piece.
  using Mover = std::function<void(std::size_t index, const Box& box, std::byte* data)>;

  Pipeline(const Transform& whole, Staging staging, const DeviceInfo& device,
           const HostOptions& options);

  void run(Direction direction, std::size_t batch, std::span<const std::byte> filter,
           const Mover& fill, const Mover& empty);

  [[nodiscard]] const Pieces& pieces() const { return plan_.pieces; }
  [[nodiscard]] const Plan& plan() const { return plan_.plan(); }
  /// On the device.
  [[nodiscard]] std::size_t held_bytes() const;

 private:
  using Slots = std::vector<std::unique_ptr<Slot>>;
  /// Those that were kept, or new ones.
  Slots take_slots();
  void run_in_order(const Slots& slots, Direction direction, std::size_t batch, const Mover& fill,
                    const Mover& empty) const;
  void run_on_threads(const Slots& slots, Direction direction, std::size_t batch, const Mover& fill,
                      const Mover& empty) const;

  PiecePlan plan_;
  bool shares_memory_;
  Slots slots_;
};

}  // namespace fftsmith::host
