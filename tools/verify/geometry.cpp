#include "tools/verify/geometry.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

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

Side side_of(const Transform& transform, const Layout& layout, bool complex) {
  std::vector<std::size_t> lengths = transform.shape;
  std::vector<std::size_t> room = lengths;
  if (is_half_complex(transform.kind)) {
    const std::size_t halved = axes_of(transform).back();
    const std::size_t bins = lengths.at(halved) / 2 + 1;
    if (complex) {
      lengths[halved] = room[halved] = bins;
    } else if (transform.placement == Placement::in_place && layout.strides.empty()) {
      room[halved] = 2 * bins;
    }
  }
  lengths.insert(lengths.begin(), transform.batch);
  return {lengths, strides_with_batch(layout, room), complex, complex && layout.planar};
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

std::vector<std::size_t> axes_of(const Transform& transform) {
  std::vector<std::size_t> all(transform.shape.size());
  std::iota(all.begin(), all.end(), std::size_t{0});
  return transform.axes.value_or(all);
}

bool is_half_complex(Kind kind) {
  return kind == Kind::real_to_complex || kind == Kind::complex_to_real;
}

bool is_real_to_real(Kind kind) { return kind != Kind::complex && !is_half_complex(kind); }

std::size_t least_length(Kind kind) { return kind == Kind::dct1 ? 2 : 1; }

std::size_t scalar_bytes(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

std::size_t product(const std::vector<std::size_t>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies{});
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
  return side_of(transform, transform.input, complex);
}

Side output_side(const Transform& transform) {
  const Layout& output = transform.output;
  const bool unset = output.strides.empty() && !output.batch_stride && !output.planar;
  if (unset && transform.placement == Placement::in_place && !is_half_complex(transform.kind)) {
    return input_side(transform);
  }
  const bool complex = transform.kind == Kind::complex || transform.kind == Kind::real_to_complex;
  return side_of(transform, output, complex);
}

}  // namespace fftsmith::verify
