#include "tools/verify/geometry.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace fftsmith::verify {
namespace {

/// `room` is the shape with any padding that the default layout has.
std::vector<std::ptrdiff_t> strides_with_batch(const Layout& layout,
                                               const std::vector<std::size_t>& room) {
  std::vector<std::ptrdiff_t> strides = layout.strides;
  if (strides.empty()) {
    strides.resize(room.size());
    std::exclusive_scan(room.rbegin(), room.rend(), strides.rbegin(), std::size_t{1},
                        std::multiplies{});
  }
  std::ptrdiff_t span = 1;
  for (std::size_t axis = 0; axis < room.size(); ++axis) {
    span = std::max(span, std::abs(strides.at(axis)) * static_cast<std::ptrdiff_t>(room[axis]));
  }
  strides.insert(strides.begin(), layout.batch_stride.value_or(span));
  return strides;
}

/// That of a signal, or of frames, with these lengths.
std::vector<std::size_t> spectrum_of(const Transform& transform, std::vector<std::size_t> lengths) {
  if (!is_half_complex(transform.kind)) return lengths;
  std::size_t& halved = transform.stft ? lengths.back() : lengths.at(halved_axis(transform));
  halved = halved / 2 + 1;
  return lengths;
}

std::vector<std::size_t> spectrum_of(const Transform& transform) {
  return spectrum_of(transform, transform.stft ? shape_of_frames(transform) : transform.shape);
}

Side side_of(const Transform& transform, const Layout& layout, std::vector<std::size_t> lengths,
             bool complex) {
  if (!layout.shape.empty()) lengths = layout.shape;
  if (!layout.modes.empty()) lengths = spectrum_of(transform, layout.modes);
  std::vector<std::size_t> room = lengths;
  if (is_half_complex(transform.kind) && !complex && transform.placement == Placement::in_place &&
      layout.strides.empty()) {
    const std::size_t halved = halved_axis(transform);
    room[halved] = std::max(room[halved], 2 * spectrum_of(transform)[halved]);
  }
  lengths.insert(lengths.begin(), transform.batch);
  return {.lengths = lengths,
          .strides = strides_with_batch(layout, room),
          .complex = complex,
          .planar = complex && layout.planar,
          .type = layout.type.value_or(scalar_of(transform.precision)),
          .scale = layout.scale,
          .bias = layout.bias};
}

std::size_t reach(const Side& side, std::ptrdiff_t sign) {
  std::size_t elements = 0;
  for (std::size_t axis = 0; axis < side.lengths.size(); ++axis) {
    const std::ptrdiff_t stride = sign * side.strides[axis];
    if (stride > 0) elements += static_cast<std::size_t>(stride) * (side.lengths[axis] - 1);
  }
  return elements;
}

}  // namespace

std::vector<Direction> directions_of(const Problem& problem) {
  const Kind kind = problem.transform.kind;
  if (problem.options.only_direction || is_half_complex(kind) ||
      (kind == Kind::real && problem.transform.axis_kinds.empty()) || problem.transform.filter ||
      problem.transform.stft) {
    return {problem.direction()};
  }
  return {Direction::forward, Direction::inverse};
}

std::size_t least_length(Kind kind) { return kind == Kind::dct1 ? 2 : 1; }

std::size_t scalar_bytes(Precision precision) { return scalar_bytes(scalar_of(precision)); }

const Filter& filter_of(const Transform& transform) {
  if (!transform.filter) throw std::logic_error("the transform has no filter");
  return *transform.filter;
}

const Stft& stft_of(const Transform& transform) {
  if (!transform.stft) throw std::logic_error("the transform has no frames");
  return *transform.stft;
}

bool is_inverse_stft(const Transform& transform) {
  return transform.stft && (transform.stft->inverse || transform.kind == Kind::complex_to_real);
}

std::vector<std::size_t> shape_of_frames(const Transform& transform) {
  const Stft& stft = stft_of(transform);
  std::vector<std::size_t> shape = transform.shape;
  const std::size_t padded = shape.back() + (stft.center == Center::none ? 0 : stft.length / 2 * 2);
  shape.back() = stft.frames.value_or(1 + (padded - stft.length) / stft.hop);
  shape.push_back(stft.length);
  return shape;
}

Window window_of(const Transform& transform, std::size_t axis) {
  const std::size_t signal = transform.shape.at(axis);
  const std::size_t filter = filter_of(transform).shape.at(axis);
  const std::size_t full = signal + filter - 1;
  const std::size_t partial = std::min(signal, filter) - 1;
  const ConvolutionMode mode = filter_of(transform).mode;
  if (mode == ConvolutionMode::full) return {0, full, full};
  if (mode == ConvolutionMode::same) return {(filter - 1) / 2, signal, full};
  if (mode == ConvolutionMode::valid) return {partial, full - 2 * partial, full};
  return {0, signal, signal};
}

std::vector<std::size_t> lengths_read(const Transform& transform) {
  const bool returns = transform.kind == Kind::complex_to_real || is_inverse_stft(transform);
  return returns ? spectrum_of(transform) : transform.shape;
}

std::vector<std::size_t> lengths_written(const Transform& transform) {
  if (transform.kind == Kind::real_to_complex || (transform.stft && !is_inverse_stft(transform)))
    return spectrum_of(transform);
  std::vector<std::size_t> lengths = transform.shape;
  if (!transform.filter) return lengths;
  for (const std::size_t axis : axes_of(transform))
    lengths[axis] = window_of(transform, axis).length;
  return lengths;
}

std::size_t Side::reach_back() const { return reach(*this, -1); }
std::size_t Side::reach_forward() const { return reach(*this, 1) + 1; }

std::vector<std::size_t> Side::places(std::size_t offset) const {
  std::vector<std::size_t> all{offset};
  all.reserve(product(lengths));
  for (std::size_t axis = lengths.size(); axis-- > 0;) {
    const std::size_t block = all.size();
    // A negative stride wraps around to the right place.
    const auto stride = static_cast<std::size_t>(strides[axis]);
    for (std::size_t i = block; i < block * lengths[axis]; ++i) {
      all.push_back(all[i - block] + stride);
    }
  }
  return all;
}

Side input_side(const Transform& transform) {
  const bool complex = transform.kind == Kind::complex || transform.kind == Kind::complex_to_real;
  return side_of(transform, transform.input, lengths_read(transform), complex);
}

Side output_side(const Transform& transform) {
  Layout output = transform.output;
  if (output.strides.empty() && transform.placement == Placement::in_place &&
      !is_half_complex(transform.kind)) {
    output.strides = transform.input.strides;
    if (!output.batch_stride) output.batch_stride = transform.input.batch_stride;
    if (transform.input.planar) output.planar = true;
  }
  const bool complex = transform.kind == Kind::complex || transform.kind == Kind::real_to_complex;
  Side side = side_of(transform, output, lengths_written(transform), complex);
  side.complex = complex && transform.quantity == Quantity::value;
  return side;
}

Side filter_side(const Transform& transform) {
  const Filter& filter = filter_of(transform);
  const bool has_fourier_axis = halved_axis(transform) < transform.shape.size();
  const bool complex =
      !filter.real_spectrum && (transform.kind == Kind::complex ||
                                (filter.mode == ConvolutionMode::spectral && has_fourier_axis));
  Side side = side_of(transform, filter.layout, filter.shape, complex);
  side.lengths.front() = 1;
  return side;
}

}  // namespace fftsmith::verify
