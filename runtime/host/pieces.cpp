#include "runtime/host/pieces.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "runtime/stages/boxes.hpp"

namespace fftsmith::host {
namespace {

using stages::divide_up;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
/// The pieces of all the threads then stay in the host's last cache between a copy and a transfer.
/// Much smaller ones are bound by the driver's calls.
constexpr std::size_t thread_piece_bytes = 8 * mebibyte;

/// The threads that would each take pieces of this size there and back, or 0 if those do not suit.
std::size_t piece_threads(std::size_t pieces, std::size_t piece_bytes, std::size_t budget) {
  // A few are worth having on any host, since they also wait for the device. More than 16 would
  // only wait for memory. Each gets two pieces or more, so that a plan holds at most half its data.
  constexpr std::size_t least = 4;
  const std::size_t threads =
      std::min(pieces / 2, std::clamp<std::size_t>(std::thread::hardware_concurrency(), least, 16));
  const bool suits = threads >= least && piece_bytes >= thread_piece_bytes / 8 &&
                     piece_bytes <= 4 * thread_piece_bytes && threads * piece_bytes <= budget;
  return suits ? threads : 0;
}

bool is_looped(const Transform& transform, std::size_t axis) {
  return std::ranges::count(transform.axes.of_rank(transform.shape.size()), axis) == 0 &&
         (!transform.filter || transform.filter->shape.empty() ||
          transform.filter->shape[axis] == 1);
}

/// In place: whether each point along `dim` writes only where no other point is read.
bool keeps_to_itself(Strided input, Strided output, std::size_t dim) {
  if (input == output || output.shape[dim] == 1) return true;
  std::fill_n(input.shape.begin(), dim + 1, 1);
  std::fill_n(output.shape.begin(), dim + 1, 1);
  const std::size_t bytes = std::max(input.bytes_below(), output.bytes_below()) +
                            std::max(input.bytes_above(), output.bytes_above());
  return input.byte_stride(dim) == output.byte_stride(dim) &&
         bytes <= static_cast<std::size_t>(std::abs(input.byte_stride(dim)));
}

void set_strides(Layout& layout, const Strided& array, std::size_t batch_dim) {
  layout.strides.assign(array.strides.begin() + 1, array.strides.end());
  layout.batch_stride = array.strides[batch_dim];
}

/// Repeated elements are moved once.
Box without_repeats(Box box) {
  for (std::size_t dim = 0; dim < box.origin.size(); ++dim) {
    if (box.array.strides[dim] != 0) continue;
    box.origin[dim] = 0;
    box.array.shape[dim] = 1;
  }
  return box;
}

}  // namespace

Pieces::Pieces(const Transform& whole, const Operands& sides)
    : transform_(whole), input_(sides.input, whole.batch), output_(sides.output, whole.batch) {
  for (std::size_t dim = 0; dim < output_.shape.size(); ++dim) {
    if (dim > 0 && !is_looped(whole, dim - 1)) break;
    if (in_place() && !keeps_to_itself(input_, output_, dim)) break;
    whole_.push_back(output_.shape[dim]);
  }
}

Pieces::Pieces(const Transform& whole, Staging staging, std::size_t members)
    : Pieces(whole, operands(whole)) {
  cut(members);
  transform_.may_overwrite_input = staging != Staging::none;
  if (staging != Staging::none) pack();
  set_strides(transform_.input, input_, cut_dim_);
  set_strides(transform_.output, output_, cut_dim_);
}

void Pieces::cut(std::size_t members) {
  for (std::size_t dim = whole_.size(); dim-- > 0;) {
    // Even shares, rather than a very short last one.
    const std::size_t length = divide_up(whole_[dim], divide_up(whole_[dim], members));
    if (length < whole_[dim]) cut_dim_ = std::max(cut_dim_, dim);
    members = std::max<std::size_t>(members / whole_[dim], 1);
    members_ *= length;
    input_.shape[dim] = output_.shape[dim] = length;
  }
  transform_.batch = output_.shape[cut_dim_];
  for (Shape* shape : {&transform_.shape, &transform_.input.shape, &transform_.output.shape,
                       &transform_.input.modes, &transform_.output.modes}) {
    if (!shape->empty()) std::fill_n(shape->begin(), cut_dim_, 1);
  }
  // An input that is longer along a looped axis has been cropped above.
  for (std::size_t dim = cut_dim_ + 1; dim < whole_.size() && !transform_.input.shape.empty();
       ++dim)
    transform_.input.shape[dim - 1] = whole_[dim];
}

void Pieces::pack() {
  const Kind kind = transform_.kind;
  if (!in_place() || (kind != Kind::real_to_complex && kind != Kind::complex_to_real)) {
    input_.pack();
    output_.pack();
    return;
  }
  // The default strides pad the real side, so that the two keep in step.
  for (Layout* layout : {&transform_.input, &transform_.output}) {
    layout->strides.clear();
    layout->batch_stride.reset();
  }
  const Operands sides = operands(transform_);
  input_.strides = Strided(sides.input, 1).strides;
  output_.strides = Strided(sides.output, 1).strides;
}

std::size_t Pieces::largest_buffer_bytes() const {
  return std::max(input_.bytes(), output_.bytes());
}

std::size_t Pieces::buffer_bytes() const {
  return in_place() ? largest_buffer_bytes() : input_.bytes() + output_.bytes();
}

Pieces Pieces::fitting(const Transform& whole, Staging staging, const DeviceInfo& device,
                       const HostOptions& options,
                       const std::function<Outline(const Transform&)>& plan) {
  const bool is_staged = staging != Staging::none;
  const std::size_t budget =
      std::min(options.max_device_bytes.value_or(device.memory_bytes), device.memory_bytes);
  const auto threads_for = [&](const Pieces& pieces) -> std::size_t {
    if (staging != Staging::unordered) return 0;
    return piece_threads(pieces.count(whole.batch), pieces.buffer_bytes(), budget);
  };
  const auto members_in = [&](std::size_t bytes) {
    return std::max<std::size_t>(
        std::min({bytes, budget, options.piece_bytes}) / Pieces(whole, staging, 1).buffer_bytes(),
        1);
  };
  std::size_t members = is_staged ? members_in(thread_piece_bytes) : std::size_t{PTRDIFF_MAX};
  if (is_staged && threads_for(Pieces(whole, staging, members)) == 0)
    members = members_in(SIZE_MAX);
  while (true) {
    Pieces pieces(whole, staging, members);
    members = pieces.members_;
    const std::size_t data = pieces.buffer_bytes();
    std::size_t needed = data;
    // Planning can take a while for what is far too large. The last piece needs it for the message.
    const bool fits_device =
        data <= device.memory_bytes && pieces.largest_buffer_bytes() <= device.max_buffer_bytes;
    if (fits_device && (data <= budget || members == 1)) {
      const Outline planned = plan(pieces.transform_);
      needed += planned.scratch_bytes + planned.table_bytes + planned.spectrum_bytes;
      const bool wants_two = is_staged && pieces.count(whole.batch) > 1;
      if (wants_two && needed + data <= budget) pieces.in_flight_ = 2;
      const std::size_t threads = threads_for(pieces);
      if (threads > 0 && needed + (threads - 1) * data <= budget) pieces.in_flight_ = threads;
      if (needed <= budget && (!wants_two || pieces.in_flight_ > 1 || members == 1)) return pieces;
    }
    if (members == 1) pieces.refuse(needed, device, budget);
    members = divide_up(members, 2);
  }
}

void Pieces::refuse(std::size_t needed, const DeviceInfo& device, std::size_t budget) const {
  const Shape shape = without_repeats({Shape(input_.shape.size()), input_}).array.shape;
  const PieceTooLarge::Sizes sizes{
      {shape.begin() + 1, shape.end()}, needed, largest_buffer_bytes()};
  const bool fits_device =
      needed <= device.memory_bytes && sizes.largest_buffer_bytes <= device.max_buffer_bytes;
  throw PieceTooLarge(
      fmt::format("an array of {} cannot be cut further, and needs at least {} bytes, {} of them "
                  "in one buffer; {}",
                  fmt::join(sizes.shape, " x "), needed, sizes.largest_buffer_bytes,
                  fits_device ? fmt::format("max_device_bytes allows {}", budget)
                              : fmt::format("{} allows {}, and {} in one buffer", device.name,
                                            device.memory_bytes, device.max_buffer_bytes)),
      sizes);
}

std::size_t Pieces::count(std::size_t batch) const {
  std::size_t count = divide_up(batch, output_.shape.front());
  for (std::size_t dim = 1; dim <= cut_dim_; ++dim)
    count *= divide_up(whole_[dim], output_.shape[dim]);
  return count;
}

Piece Pieces::at(std::size_t index, std::size_t batch) const {
  Shape origin(output_.shape.size());
  Strided input = input_;
  Strided output = output_;
  for (std::size_t dim = cut_dim_ + 1; dim-- > 0;) {
    const std::size_t whole = dim == 0 ? batch : whole_[dim];
    const std::size_t full = output_.shape[dim];
    const std::size_t parts = divide_up(whole, full);
    origin[dim] = index % parts * full;
    input.shape[dim] = output.shape[dim] = std::min(full, whole - origin[dim]);
    index /= parts;
  }
  // The two sides of an STFT differ in their ranks.
  Shape input_origin = origin;
  input_origin.resize(input.shape.size());
  return {without_repeats({input_origin, input}), {origin, output}, output.shape[cut_dim_]};
}

}  // namespace fftsmith::host
