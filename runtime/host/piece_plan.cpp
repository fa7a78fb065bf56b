#include "runtime/host/piece_plan.hpp"

#include <algorithm>

#include "runtime/host/devices.hpp"

namespace fftsmith::host {

PiecePlan::PiecePlan(const Transform& whole, Staging staging, const DeviceInfo& info,
                     const HostOptions& options)
    : device(shared_device(info.id)),
      pieces(Pieces::fitting(whole, staging, info, options,
                             [&](const Transform& piece) {
                               return outline(info.id, piece, for_own_use(options.bake));
                             })),
      plan_(bake(device.context, device, pieces.transform(), for_own_use(options.bake))) {
  if (whole.filter) spectrum_ = device.context.allocate(plan().outline().spectrum_bytes);
}

void PiecePlan::set_filter(std::span<const std::byte> filter) {
  if (std::ranges::equal(filter, filter_)) return;
  filter_.clear();  // A failure may leave the spectrum half written.
  const Strided taps(operands(pieces.transform()).filter.value(), 1);
  const driver::Memory values = device.context.upload(filter);
  const driver::opencl::Queue queue = device.new_queue();
  const BufferView first(values, taps.bytes_below() / taps.element_bytes);
  plan().enqueue_filter(queue, {.input = first, .spectrum = spectrum_}).wait();
  filter_.assign(filter.begin(), filter.end());
}

Event PiecePlan::enqueue(const driver::opencl::Queue& queue, Direction direction,
                         const Piece& piece, BufferView input, BufferView output) const {
  return plan().enqueue(queue, direction,
                        {.input = input,
                         .output = pieces.in_place() ? BufferView() : output,
                         .spectrum = spectrum_,
                         .batch = piece.batch});
}

std::size_t PiecePlan::held_bytes() const {
  return plan_.held_bytes() + plan().outline().spectrum_bytes;
}

}  // namespace fftsmith::host
