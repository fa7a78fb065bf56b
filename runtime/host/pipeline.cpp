#include "runtime/host/pipeline.hpp"

#include <future>
#include <utility>

namespace fftsmith::host {

Pipeline::Pipeline(const Transform& whole, const DeviceInfo& device, const HostOptions& options)
    : plan_(whole, Staging::packed, device, options), shares_memory_(device.shares_host_memory) {
  slots_ = take_slots();
}

Pipeline::Slots Pipeline::take_slots() {
  Slots slots = std::exchange(slots_, {});
  while (slots.size() < pieces().in_flight())
    slots.push_back(std::make_unique<Slot>(plan_, shares_memory_));
  return slots;
}

void Pipeline::run(Direction direction, std::size_t batch, std::span<const std::byte> filter,
                   const Mover& fill, const Mover& empty) {
  plan_.set_filter(filter);
  // A failure waits for the other thread, and then ends the slots in whatever state they are.
  Slots slots = take_slots();
  std::future<void> emptied;
  const auto finish_emptying = [&emptied] {
    if (emptied.valid()) emptied.get();
  };

  const std::size_t count = pieces().count(batch);
  const auto send = [&](std::size_t index) {
    Slot& slot = *slots[index % slots.size()];
    const Piece piece = pieces().at(index, batch);
    // The slot may still hold an earlier result.
    if (slot.input() == slot.output()) finish_emptying();
    fill(index, piece.input, slot.input());
    finish_emptying();
    slot.start(direction, piece);
  };
  const auto fetch = [&](std::size_t index) {
    const Slot& slot = *slots[index % slots.size()];
    slot.wait();
    finish_emptying();
    emptied = std::async(index + 1 < count ? std::launch::async : std::launch::deferred,
                         std::cref(empty), index, pieces().at(index, batch).output, slot.output());
  };

  const std::size_t lag = slots.size() - 1;
  for (std::size_t index = 0; index < count + lag; ++index) {
    if (index < count) send(index);
    if (index >= lag) fetch(index - lag);
  }
  finish_emptying();
  slots_ = std::move(slots);
}

std::size_t Pipeline::held_bytes() const {
  return plan_.held_bytes() + pieces().in_flight() * pieces().buffer_bytes();
}

}  // namespace fftsmith::host
