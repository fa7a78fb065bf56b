#include "runtime/host/pipeline.hpp"

#include <atomic>
#include <future>
#include <utility>

#include "runtime/caches/background.hpp"

namespace fftsmith::host {

Pipeline::Pipeline(const Transform& whole, Staging staging, const DeviceInfo& device,
                   const HostOptions& options)
    : plan_(whole, staging, device, options), shares_memory_(device.shares_host_memory) {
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
  // A failure waits for the other threads, and then ends the slots in whatever state they are.
  Slots slots = take_slots();
  pieces().have_own_threads() ? run_on_threads(slots, direction, batch, fill, empty)
                              : run_in_order(slots, direction, batch, fill, empty);
  slots_ = std::move(slots);
}

void Pipeline::run_in_order(const Slots& slots, Direction direction, std::size_t batch,
                            const Mover& fill, const Mover& empty) const {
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
}

void Pipeline::run_on_threads(const Slots& slots, Direction direction, std::size_t batch,
                              const Mover& fill, const Mover& empty) const {
  const std::size_t count = pieces().count(batch);
  std::atomic<std::size_t> next = 0;
  const auto take_pieces = [&](Slot* slot) {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        const Piece piece = pieces().at(index, batch);
        fill(index, piece.input, slot->input());
        slot->start(direction, piece);
        slot->wait();
        empty(index, piece.output, slot->output());
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  others.reserve(slots.size());
  for (std::size_t other = 1; other < std::min(slots.size(), count); ++other) {
    others.push_back(std::async(std::launch::async, [&take_pieces, slot = slots[other].get()] {
      background::mark_own_thread();
      take_pieces(slot);
    }));
  }
  take_pieces(slots.front().get());
  for (std::future<void>& other : others) other.get();
}

std::size_t Pipeline::held_bytes() const {
  return plan_.held_bytes() + pieces().in_flight() * pieces().buffer_bytes();
}

}  // namespace fftsmith::host
