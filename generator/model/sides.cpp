#include "generator/model/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_transform;

const char* name_of(Role role) {
  if (role == Role::filter) return "filter";
  return role == Role::input ? "input" : "output";
}

Format checked_format(Kind kind, const Layout& layout, Role role) {
  const Kind with_spectrum = role == Role::input ? Kind::complex_to_real : Kind::real_to_complex;
  if (kind == Kind::complex || kind == with_spectrum)
    return layout.planar ? Format::planar : Format::interleaved;
  if (layout.planar) fail(invalid, "the {} is real, so it cannot be planar", name_of(role));
  return Format::real;
}

/// Kernels hold both in the transform's precision, and an output's scale as its reciprocal.
void check_scale_and_bias(const Layout& layout, Precision precision, const char* side) {
  const double least = precision == Precision::float32 ? std::numeric_limits<float>::min()
                                                       : std::numeric_limits<double>::min();
  const auto is_within = [&](double value, double low) {
    return std::abs(value) >= low && std::abs(value) <= 1 / least;
  };
  if (!is_within(layout.scale, least)) {
    fail(invalid,
         "the {} scale is {}; it must be finite and not 0, and in this precision from {:.2} to "
         "{:.2} in size",
         side, layout.scale, least, 1 / least);
  }
  if (!is_within(layout.bias, 0))
    fail(invalid, "the {} bias is {}, which is beyond this precision's range", side, layout.bias);
}

Scalar checked_type(const Transform& transform, const Geometry& geometry, const Layout& layout,
                    Role role) {
  const char* side = name_of(role);
  const Scalar native = scalar_of(transform.precision);
  const Scalar type = layout.type.value_or(native);
  check_enumerator(type, Scalar::uint64, invalid, "Scalar");
  if (type == Scalar::boolean && !geometry.axes.empty())
    fail(invalid, "the {} is boolean, which is for conversions only", side);
  check_scale_and_bias(layout, transform.precision, side);
  if (layout.bias != 0 && !is_unsigned(type))
    fail(invalid, "the {} is {}, but only unsigned types take a bias", side, name_of(type));
  if (type != native && ((role == Role::input && transform.load_callback) ||
                         (role == Role::output && transform.store_callback))) {
    fail(invalid, "the {} has a callback, so that must convert it; leave its type unset", side);
  }
  return type;
}

/// `whole` is the lengths that the transform reads or writes.
std::vector<Int> checked_shape(const Geometry& geometry, const Layout& layout, Role role,
                               const std::vector<Int>& whole) {
  if (layout.shape.empty()) return whole;
  const char* side = name_of(role);
  if (layout.shape.size() != whole.size() - 1) {
    fail(invalid, "the {}'s shape has {} axes and the transform's {}", side, layout.shape.size(),
         whole.size() - 1);
  }
  std::vector<Int> own = checked_lengths(as_size(whole.front()), layout.shape,
                                         role == Role::input ? "input's shape" : "output's shape");
  for (std::size_t dim = 1; dim < own.size(); ++dim) {
    if (own[dim] > whole[dim] && role == Role::output) {
      fail(invalid, "the output has {} values along axis {}, but the transform yields only {}",
           own[dim], dim - 1, whole[dim]);
    }
    if (own[dim] < whole[dim] && !geometry.is_axis(dim)) {
      fail(invalid, "axis {} is not transformed, so the {} cannot have {} values for its {}",
           dim - 1, side, own[dim], whole[dim]);
    }
  }
  return own;
}

/// `room` is the lengths that packed strides leave space for.
std::vector<Int> checked_strides(const Layout& layout, const std::vector<Int>& room,
                                 const char* side) {
  if (!layout.strides.empty() && layout.strides.size() != room.size() - 1) {
    fail(invalid, "the {} needs a stride for each of the shape's axes: {}, not {}", side,
         room.size() - 1, layout.strides.size());
  }
  const auto checked = [&](Int stride, Int length) -> Int {
    const Int limit = max_reach / length;
    if (stride <= limit && stride >= -limit) return stride;
    // No step is ever taken along a length of 1.
    if (length == 1) return 0;
    fail(invalid, "the {} stride {} reaches past the limit of {} elements", side, stride,
         max_reach);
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

}  // namespace

std::vector<Int> checked_lengths(std::size_t batch, const std::vector<std::size_t>& shape,
                                 const char* name) {
  if (shape.empty() || shape.size() > max_rank) {
    fail(invalid, "the {} has {} axes; it needs 1 to {}", name, shape.size(), max_rank);
  }
  if (batch == 0) fail(invalid, "the batch is 0; it must be at least 1");
  std::vector<std::size_t> sizes{batch};
  sizes.insert(sizes.end(), shape.begin(), shape.end());
  std::vector<Int> lengths;
  for (const std::size_t size : sizes) {
    if (size == 0) fail(invalid, "the {} {} has a length of 0", name, fmt::join(shape, "x"));
    if (size > as_size(max_elements / product(lengths))) {
      fail(invalid, "a batch of {} of the {} {} has more than the limit of {} elements", batch,
           name, fmt::join(shape, "x"), max_elements);
    }
    lengths.push_back(static_cast<Int>(size));
  }
  return lengths;
}

Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               Role role, std::vector<Int> lengths) {
  Array array{.format = checked_format(transform.kind, layout, role),
              .type = checked_type(transform, geometry, layout, role),
              .lengths = std::move(lengths)};
  array.element_bytes = scalar_bytes(array.type) * (array.format == Format::interleaved ? 2 : 1);
  const std::size_t halved = has_half_spectrum(transform.kind) ? geometry.axes.back() : 0;
  const Int half = array.lengths[halved] / 2 + 1;
  if (halved > 0 && array.format != Format::real) array.lengths[halved] = half;

  array.shape = checked_shape(geometry, layout, role, array.lengths);
  std::vector<Int> room = array.shape;
  if (halved > 0 && array.format == Format::real && transform.placement == Placement::in_place)
    room[halved] = std::max(room[halved], 2 * half);
  array.strides = checked_strides(layout, room, name_of(role));
  for (std::size_t dim = 0; dim < room.size(); ++dim) {
    array.lengths[dim] = std::min(array.lengths[dim], array.shape[dim]);
    const Int reach = array.strides[dim] * (array.lengths[dim] - 1);
    (reach < 0 ? array.lowest : array.highest) += reach;
  }
  return array;
}

}  // namespace fftsmith
