#include "runtime/host/zero_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace fftsmith::host {
namespace {

/// A buffer over the memory around an array's element 0.
struct Window {
  Window(const driver::opencl::Context& context, const std::byte* first, std::size_t below,
         std::size_t above, bool is_writable)
      : first_byte(below),
        bytes(below + above),
        memory(context.wrap({first - below, bytes}, is_writable)) {}

  [[nodiscard]] BufferView view_of(const Strided& array) const {
    return {memory, first_byte / array.element_bytes};
  }

  std::size_t first_byte;
  std::size_t bytes;
  driver::Memory memory;
};

}  // namespace

bool ZeroCopy::is_aligned(const Call& call) const {
  const std::size_t wider =
      std::max(call.input.array.element_bytes, call.output.array.element_bytes);
  const auto suits = [&](const auto& side) {
    const std::size_t unit = plan_.pieces.in_place() ? wider : side.array.element_bytes;
    return reinterpret_cast<std::uintptr_t>(side.first) % unit == 0 &&
           side.array.bytes_below() % unit == 0;
  };
  return suits(call.input) && suits(call.output);
}

void ZeroCopy::run(const Call& call) {
  plan_.set_filter(call.filter);
  // A failure ends the queue, which waits: no kernel may outlive the caller's arrays.
  std::optional<driver::opencl::Queue> queue = std::exchange(queue_, std::nullopt);
  if (!queue) queue = plan_.device.new_queue();
  for (std::size_t index = 0; index < plan_.pieces.count(call.batch); ++index)
    run_piece(*queue, call, plan_.pieces.at(index, call.batch));
  queue_ = std::move(queue);
}

void ZeroCopy::run_piece(const driver::opencl::Queue& queue, const Call& call,
                         const Piece& piece) const {
  const driver::opencl::Context& context = plan_.device.context;
  const bool in_place = plan_.pieces.in_place();
  const Strided& in = piece.input.array;
  const Strided& out = piece.output.array;
  const Strided& beside = in_place ? in : out;
  const Window output(context, call.output.at(piece.output.origin),
                      std::max(out.bytes_below(), beside.bytes_below()),
                      std::max(out.bytes_above(), beside.bytes_above()), true);
  const Window input = in_place ? output
                                : Window(context, call.input.at(piece.input.origin),
                                         in.bytes_below(), in.bytes_above(), false);
  const Event computed =
      plan_.enqueue(queue, call.direction, piece, input.view_of(in), output.view_of(out));
  // A driver that worked on a copy after all brings it back for a mapping.
  queue.start_map(output.memory, output.bytes).reset();
  queue.finish();
  computed.wait();
}

}  // namespace fftsmith::host
