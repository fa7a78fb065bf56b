#include "generator/model/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_transform;

std::vector<Int> checked_lengths(const Transform& transform) {
  const std::vector<std::size_t>& shape = transform.shape;
  if (shape.empty() || shape.size() > max_rank) {
    fail(invalid, "the shape has {} axes; it needs 1 to {}", shape.size(), max_rank);
  }
  if (transform.batch == 0) fail(invalid, "the batch is 0; it must be at least 1");
  std::vector<std::size_t> sizes{transform.batch};
  sizes.insert(sizes.end(), shape.begin(), shape.end());

  std::vector<Int> lengths;
  for (const std::size_t size : sizes) {
    if (size == 0) fail(invalid, "the shape {} has a length of 0", fmt::join(shape, "x"));
    if (size > as_size(max_elements / product(lengths))) {
      fail(invalid, "a batch of {} of the shape {} has more than the limit of {} elements",
           transform.batch, fmt::join(shape, "x"), max_elements);
    }
    lengths.push_back(static_cast<Int>(size));
  }
  return lengths;
}

std::vector<std::size_t> checked_axes(const Transform& transform) {
  const std::size_t rank = transform.shape.size();
  std::vector<std::size_t> axes;
  for (std::size_t i = 0; i < (transform.axes ? transform.axes->size() : rank); ++i) {
    const std::size_t axis = transform.axes ? (*transform.axes)[i] : i;
    if (axis >= rank) fail(invalid, "there is no axis {} in a shape of {} axes", axis, rank);
    if (std::ranges::count(axes, axis + 1) > 0) fail(invalid, "axis {} is named twice", axis);
    if (transform.kind == Kind::dct1 && transform.shape[axis] < 2) {
      fail(invalid, "a DCT of type I needs a length of at least 2, but axis {} has 1", axis);
    }
    axes.push_back(axis + 1);
  }
  if (axes.empty() && transform.kind != Kind::complex) {
    fail(invalid, "a real transform needs at least one axis");
  }
  return axes;
}

/// `room` is the lengths that packed strides leave space for.
std::vector<Int> checked_strides(const Layout& layout, const std::vector<Int>& room,
                                 const char* side) {
  if (!layout.strides.empty() && layout.strides.size() != room.size() - 1) {
    fail(invalid, "the {} needs a stride for each of the shape's axes: {}, not {}", side,
         room.size() - 1, layout.strides.size());
  }
  const auto checked = [&](Int stride, Int length) -> Int {
    const Int limit = 2 * max_elements / length;
    if (stride <= limit && stride >= -limit) return stride;
    // No step is ever taken along a length of 1.
    if (length == 1) return 0;
    fail(invalid, "the {} stride {} reaches past the limit of {} elements", side, stride,
         max_elements);
  };
  std::vector<Int> strides(room.size());
  Int extent = 1;
  for (std::size_t dim = room.size() - 1; dim > 0; --dim) {
    strides[dim] = checked(layout.strides.empty() ? extent : layout.strides[dim - 1], room[dim]);
    extent = std::max(extent, std::abs(strides[dim]) * room[dim]);
  }
  strides[0] = checked(layout.batch_stride.value_or(extent), room[0]);
  return strides;
}

Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               bool is_input) {
  const char* side = is_input ? "input" : "output";
  const Kind kind = transform.kind;
  const bool has_half_spectrum = kind == Kind::real_to_complex || kind == Kind::complex_to_real;
  const bool is_complex =
      kind == Kind::complex || kind == (is_input ? Kind::complex_to_real : Kind::real_to_complex);
  if (layout.planar && !is_complex) fail(invalid, "the {} is real, so it cannot be planar", side);

  Array array{.format = layout.planar ? Format::planar : Format::interleaved,
              .lengths = geometry.lengths};
  if (!is_complex) array.format = Format::real;
  array.element_bytes = array.format == Format::interleaved ? complex_bytes(transform.precision)
                                                            : scalar_bytes(transform.precision);
  std::vector<Int> room = array.lengths;
  if (has_half_spectrum) {
    const std::size_t halved = geometry.axes.back();
    const Int half = array.lengths[halved] / 2 + 1;
    if (is_complex) {
      room[halved] = array.lengths[halved] = half;
    } else if (transform.placement == Placement::in_place) {
      room[halved] = 2 * half;
    }
  }
  array.strides = checked_strides(layout, room, side);
  for (std::size_t dim = 0; dim < room.size(); ++dim) {
    const Int reach = array.strides[dim] * (array.lengths[dim] - 1);
    (reach < 0 ? array.lowest : array.highest) += reach;
  }
  return array;
}

void check_callback(const std::optional<Callback>& callback, const char* role) {
  if (!callback) return;
  const std::string& name = callback->name;
  const auto is_letter = [](char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  const auto is_word = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
  if (name.empty() || !is_letter(name.front()) || !std::ranges::all_of(name, is_word)) {
    fail(invalid, "the {} callback's name \"{}\" is not an identifier", role, name);
  }
  if (callback->local_bytes > as_size(max_elements)) {
    fail(invalid, "the {} callback asks for {} bytes of local memory", role, callback->local_bytes);
  }
}

}  // namespace

Geometry validate(const Transform& transform) {
  Geometry geometry{.lengths = checked_lengths(transform), .axes = checked_axes(transform)};
  if (!std::isfinite(transform.forward_scale) || !std::isfinite(transform.inverse_scale)) {
    fail(invalid, "the scales must be finite, but are {} and {}", transform.forward_scale,
         transform.inverse_scale);
  }
  check_callback(transform.load_callback, "load");
  check_callback(transform.store_callback, "store");

  const bool in_place = transform.placement == Placement::in_place;
  const Layout& output = transform.output;
  const bool follows_input = in_place && output.strides.empty() && !output.batch_stride &&
                             !output.planar && transform.kind != Kind::real_to_complex &&
                             transform.kind != Kind::complex_to_real;
  geometry.input = array_of(transform, geometry, transform.input, true);
  geometry.output = follows_input ? geometry.input : array_of(transform, geometry, output, false);

  if (in_place &&
      (geometry.input.format == Format::planar) != (geometry.output.format == Format::planar)) {
    fail(invalid, "in place, both sides must be planar or neither; transform out of place");
  }
  if (overlaps_itself(geometry.output)) {
    fail(invalid,
         "output elements overlap, or interleave too finely to tell: lengths {} (the batch first) "
         "have strides {}",
         fmt::join(geometry.output.lengths, ", "), fmt::join(geometry.output.strides, ", "));
  }
  geometry.may_overwrite_input =
      (in_place || transform.may_overwrite_input) && !overlaps_itself(geometry.input);
  return geometry;
}

}  // namespace fftsmith
