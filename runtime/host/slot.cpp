#include "runtime/host/slot.hpp"

namespace fftsmith::host {

Slot::Slot(const PiecePlan& plan, bool shares_memory)
    : plan_(plan), shares_memory_(shares_memory), queue_(plan.device.new_queue()) {
  const Pieces& pieces = plan.pieces;
  if (pieces.have_own_threads()) {
    // Its thread empties it before it fills it again, and finds it still in the cache.
    const driver::opencl::Context& context = plan.device.context;
    const std::size_t bytes = pieces.largest_buffer_bytes();
    input_ = output_ = {bytes, context.allocate(pieces.in_place() ? bytes : pieces.input().bytes()),
                        context.allocate_on_host(bytes)};
    if (!pieces.in_place()) output_.on_device = context.allocate(pieces.output().bytes());
  } else if (!pieces.in_place()) {
    input_ = allocate(pieces.input().bytes());
    output_ = allocate(pieces.output().bytes());
  } else {
    input_ = output_ = allocate(pieces.buffer_bytes());
    // So that the next piece can be filled while this one is emptied.
    if (!shares_memory) output_.on_host = plan.device.context.allocate_on_host(output_.bytes);
  }
  map();
  queue_.finish();
}

Slot::Side Slot::allocate(std::size_t bytes) const {
  const driver::opencl::Context& context = plan_.device.context;
  const driver::Memory on_host = context.allocate_on_host(bytes);
  return {bytes, shares_memory_ ? on_host : context.allocate(bytes), on_host};
}

void Slot::map() {
  input_.mapping = queue_.start_map(input_.on_host, input_.bytes);
  output_.mapping = output_.on_host == input_.on_host
                        ? input_.mapping
                        : queue_.start_map(output_.on_host, output_.bytes);
}

void Slot::start(Direction direction, const Piece& piece) {
  if (shares_memory_) {
    input_.mapping = output_.mapping = nullptr;
  } else {
    queue_.start_write(input_.on_device.get(), {input(), piece.input.array.bytes()});
  }
  computed_ = plan_.enqueue(queue_, direction, piece, input_.on_device, output_.on_device);
  if (shares_memory_) {
    map();
  } else {
    downloaded_ =
        queue_.start_read(output_.on_device.get(), {output(), piece.output.array.bytes()});
  }
  queue_.flush();
}

void Slot::wait() const {
  queue_.finish();
  // Only its event tells that a command failed.
  computed_.wait();
  downloaded_.wait();
}

}  // namespace fftsmith::host
