#include "tools/command/files/streamed.hpp"

#include <fmt/format.h>

#include <array>

#include "tools/common/arithmetic.hpp"

namespace fftsmith::tools {
namespace {

/// As in SciPy, a DCT or DST transforms real and imaginary parts apart. As reals they take half the
/// work that they would under Transform::axis_kinds.
bool takes_parts_apart(const ArrayJob& job) {
  return is_real_to_real(job.problem.transform.kind) && job.input.type.complex;
}

/// Makes the parts of complex values a last, looped axis of reals.
void take_parts_apart(Transform& transform) {
  for (Shape* const shape : {&transform.shape, &transform.input.shape, &transform.input.modes,
                             &transform.output.modes}) {
    if (!shape->empty()) shape->push_back(2);
  }
  for (std::ptrdiff_t& stride : transform.input.strides) stride *= 2;
  if (!transform.input.strides.empty()) transform.input.strides.push_back(1);
}

/// Without the batch, and any axis that only the transform has.
Shape of_array(const Shape& values, const ArrayJob& job) {
  return {values.begin() + 1, values.begin() + 1 + std::ssize(job.output.shape)};
}

/// A size that is enough, as parse_bytes() reads it.
std::string round_up_bytes(std::size_t bytes, std::string_view gap) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && (bytes >= 10'000 || bytes % 1024 == 0); ++unit)
    bytes = divide_up(bytes, 1024);
  return fmt::format("{}{}{}", bytes, gap, units.at(unit));
}

}  // namespace

Transform streamed_transform(const ArrayJob& job, const ArrayLayout& file) {
  Transform transform = job.problem.transform;
  if (transform.placement == Placement::out_of_place) {
    // The input keeps the file's order, and the device transposes it.
    transform.input.strides.assign(file.strides.begin(), file.strides.end());
    for (std::size_t axis = 0; transform.filter && axis < file.shape.size(); ++axis) {
      if (file.shape[axis] < transform.shape[axis]) transform.input.strides[axis] = 0;
    }
  }
  if (takes_parts_apart(job)) take_parts_apart(transform);
  if (transform.shape.empty()) transform.shape = {1};
  return transform;
}

Box box_of(const HostPiece& piece, const ArrayJob& job) {
  return {of_array(piece.origin, job), of_array(piece.shape, job)};
}

ArrayLayout layout_of(const HostPiece& piece, const ArrayJob& job, const ElementType& type) {
  ArrayLayout layout{type, of_array(piece.shape, job), of_array(piece.strides, job)};
  if (takes_parts_apart(job)) {
    for (std::size_t& stride : layout.strides) stride /= 2;
  }
  return layout;
}

std::string explain_refusal(const PieceTooLarge& refusal, const ArrayJob& job,
                            const DeviceInfo& device, std::size_t max_bytes) {
  auto [shape, needed, largest] = refusal.sizes();
  if (!job.problem.transform.stft) shape.resize(job.output.shape.size());
  return fmt::format(
      "an array of {} cannot be cut further, and needs at least {}, {} of it in one buffer; {}",
      format_shape(shape), round_up_bytes(needed, " "), format_bytes(largest),
      needed <= device.memory_bytes && largest <= device.max_buffer_bytes
          ? fmt::format("--max-memory allows {}, so give --max-memory {}", format_bytes(max_bytes),
                        round_up_bytes(needed, ""))
          : fmt::format("{} allows {}, and {} in one buffer", device.name,
                        format_bytes(device.memory_bytes), format_bytes(device.max_buffer_bytes)));
}

}  // namespace fftsmith::tools
