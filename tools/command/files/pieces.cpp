#include "tools/command/files/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "fftsmith/operands.hpp"
#include "tools/common/arithmetic.hpp"

namespace fftsmith::tools {
namespace {

/// Large enough to keep any device and disk at full speed.
constexpr std::size_t usual_piece_bytes = std::size_t{64} << 20;
/// Where pieces lie across the file's order, each is gathered from the whole of it.
constexpr std::size_t gathered_piece_bytes = std::size_t{1} << 30;

/// Whole later axes, and an even share of the first that does not fit.
Shape cut(Shape lengths, std::size_t members) {
  for (std::size_t axis = lengths.size(); axis-- > 0;) {
    const std::size_t parts = divide_up(lengths[axis], members);
    members = std::max<std::size_t>(members / lengths[axis], 1);
    lengths[axis] = divide_up(lengths[axis], parts);
  }
  return lengths;
}

Shape with_leading(Shape shape, const Shape& leading) {
  if (!shape.empty()) std::ranges::copy(leading, shape.begin());
  return shape;
}

/// A size that is enough, as parse_bytes() reads it.
std::string round_up_bytes(std::size_t bytes, std::string_view gap) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && (bytes >= 10'000 || bytes % 1024 == 0); ++unit)
    bytes = divide_up(bytes, 1024);
  return fmt::format("{}{}{}", bytes, gap, units.at(unit));
}

/// Makes the parts of complex values a last, looped axis of reals.
void take_parts_apart(Transform& transform) {
  transform.shape.push_back(2);
  if (!transform.input.shape.empty()) transform.input.shape.push_back(2);
  for (std::ptrdiff_t& stride : transform.input.strides) stride *= 2;
  if (!transform.input.strides.empty()) transform.input.strides.push_back(1);
}

}  // namespace

Pieces::Pieces(const ArrayJob& job, const ArrayLayout& file, std::size_t members)
    : whole_(file.shape.begin(), file.shape.begin() + static_cast<std::ptrdiff_t>(job.free_axes)),
      lengths_(cut(whole_, members)),
      transform_(job.problem.transform),
      input_{job.input.type, with_leading(file.shape, lengths_)},
      output_{job.output.type, with_leading(job.output.shape, lengths_)} {
  transform_.shape = with_leading(transform_.shape, lengths_);
  transform_.input.shape = with_leading(transform_.input.shape, lengths_);
  if (!in_place()) {
    // The input keeps the file's order, and the device transposes it.
    input_.strides = packed_strides(input_.shape, file.strides);
    transform_.input.strides.assign(input_.strides.begin(), input_.strides.end());
    for (std::size_t axis = 0; transform_.filter && axis < input_.shape.size(); ++axis) {
      if (input_.shape[axis] < transform_.shape[axis]) transform_.input.strides[axis] = 0;
    }
  } else if (is_half_complex(transform_.kind)) {
    // The library pads the real side.
    const Operands sides = operands(transform_);
    input_.strides.assign(sides.input.strides.begin(), sides.input.strides.end());
    output_.strides.assign(sides.output.strides.begin(), sides.output.strides.end());
  }
  if (is_real_to_real(transform_.kind) && input_.type.complex) take_parts_apart(transform_);
  if (transform_.shape.empty()) transform_.shape = {1};
}

std::size_t Pieces::buffer_bytes() const {
  return in_place() ? std::max(input_.bytes(), output_.bytes()) : input_.bytes() + output_.bytes();
}

Pieces Pieces::fitting(const ArrayJob& job, const ArrayLayout& file, const DeviceInfo& device,
                       std::optional<std::size_t> max_bytes,
                       const std::function<Outline(const Transform&)>& plan) {
  const std::size_t budget = std::min(max_bytes.value_or(device.memory_bytes), device.memory_bytes);
  const bool gathered = file.strides != row_major_strides(file.shape);
  const std::size_t wanted = std::min(budget, gathered ? gathered_piece_bytes : usual_piece_bytes);
  std::size_t members = std::max<std::size_t>(wanted / Pieces(job, file, 1).buffer_bytes(), 1);
  while (true) {
    Pieces pieces(job, file, members);
    members = checked_product(pieces.lengths_);
    const std::size_t data = pieces.buffer_bytes();
    const std::size_t largest = std::max(pieces.input_.bytes(), pieces.output_.bytes());
    std::size_t needed = data;
    // Planning can take a while for what is far too large. The last piece needs it for the message.
    const bool fits_device = data <= device.memory_bytes && largest <= device.max_buffer_bytes;
    if (fits_device && (data <= budget || members == 1)) {
      const Outline planned = plan(pieces.transform_);
      needed += planned.scratch_bytes + planned.table_bytes + planned.spectrum_bytes;
      if (pieces.count() > 1 && needed + data <= budget) pieces.in_flight_ = 2;
      const bool at_best = pieces.in_flight_ == 2 || pieces.count() == 1 || members == 1;
      if (needed <= budget && at_best) return pieces;
    }
    if (members == 1) {
      throw std::runtime_error(fmt::format(
          "an array of {} cannot be cut further, and needs at least {}, {} of it in one buffer; {}",
          format_shape(pieces.input_.shape), round_up_bytes(needed, " "), format_bytes(largest),
          fits_device && needed <= device.memory_bytes
              ? fmt::format("--max-memory allows {}, so give --max-memory {}", format_bytes(budget),
                            round_up_bytes(needed, ""))
              : fmt::format("{} allows {}, and {} in one buffer", device.name,
                            format_bytes(device.memory_bytes),
                            format_bytes(device.max_buffer_bytes))));
    }
    members = divide_up(members, 2);
  }
}

std::size_t Pieces::count() const {
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < whole_.size(); ++axis) {
    count *= divide_up(whole_[axis], lengths_[axis]);
  }
  return count;
}

Box Pieces::box(std::size_t index, const ArrayLayout& side) const {
  Box box{Shape(side.shape.size()), side.shape};
  for (std::size_t axis = whole_.size(); axis-- > 0;) {
    const std::size_t parts = divide_up(whole_[axis], lengths_[axis]);
    box.origin[axis] = index % parts * lengths_[axis];
    box.shape[axis] = std::min(lengths_[axis], whole_[axis] - box.origin[axis]);
    index /= parts;
  }
  return box;
}

}  // namespace fftsmith::tools
