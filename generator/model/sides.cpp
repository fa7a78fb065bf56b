#include "generator/model/geometry.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

const char* name_of(Role role) {
  if (role == Role::filter) return "filter";
  return role == Role::input ? "input" : "output";
}

/// Whether the side stands for complex values, whatever is stored of them.
bool is_complex(const Transform& transform, const Geometry& geometry, Role role) {
  if (role == Role::filter && transform.filter &&
      transform.filter->mode == ConvolutionMode::spectral) {
    return !transform.filter->real_spectrum &&
           (transform.kind == Kind::complex || geometry.halved > 0);
  }
  const Kind with_spectrum = role == Role::input ? Kind::complex_to_real : Kind::real_to_complex;
  return transform.kind == Kind::complex || transform.kind == with_spectrum;
}

Format checked_format(const Transform& transform, const Geometry& geometry, const Layout& layout,
                      Role role) {
  const bool is_measured = role == Role::output && transform.quantity != Quantity::value;
  if (is_measured && (!is_complex(transform, geometry, role) || geometry.axes.empty()))
    fail(ErrorCode::invalid_transform,
         "magnitudes, powers and decibels are for a transform with a complex result");
  if (is_complex(transform, geometry, role) && !is_measured)
    return layout.planar ? Format::planar : Format::interleaved;
  if (layout.planar)
    fail(ErrorCode::invalid_transform, "the {} is real, so it cannot be planar", name_of(role));
  return Format::real;
}

/// `halved` is the dimension along which this side holds half a spectrum, or 0.
void check_shifted(const Geometry& geometry, const Layout& layout, Role role, std::size_t halved) {
  for (const std::size_t axis : layout.shifted) {
    const bool is_axis = axis < max_rank && geometry.is_axis(axis + 1);
    if (!is_axis && geometry.framing)
      fail(ErrorCode::invalid_transform,
           "an STFT's spectrum is shifted along its bins, which are its axis {}",
           geometry.axes.front() - 1);
    if (!is_axis)
      fail(ErrorCode::invalid_transform,
           "axis {} is not transformed, so the {} cannot be shifted along it", axis, name_of(role));
    if (axis + 1 == halved)
      fail(ErrorCode::invalid_transform, "the {} holds half of axis {}, so that cannot be shifted",
           name_of(role), axis);
    if (std::ranges::count(layout.shifted, axis) > 1)
      fail(ErrorCode::invalid_transform, "the {} is shifted twice along axis {}", name_of(role),
           axis);
  }
}

/// The shape of a side that is given by its modes.
std::vector<std::size_t> shape_of_modes(const Geometry& geometry, const Layout& layout, Role role,
                                        std::size_t halved) {
  const char* side = name_of(role);
  if (!layout.shape.empty())
    fail(ErrorCode::invalid_transform, "the {} has both a shape and modes; give one", side);
  if (geometry.halved != halved || geometry.axes.empty())
    fail(ErrorCode::invalid_transform, "the {} is no spectrum, so it has no modes; give it a shape",
         side);
  std::vector<std::size_t> shape = layout.modes;
  if (shape.size() + 1 != geometry.lengths.size()) {
    fail(ErrorCode::invalid_transform, "the {}'s modes have {} axes and its spectrum {}", side,
         shape.size(), geometry.lengths.size() - 1);
  }
  const std::vector<Int> modes = checked_lengths(1, shape, "list of modes");
  for (std::size_t dim = 1; dim < modes.size(); ++dim) {
    const Int length = geometry.lengths[dim];
    if (!geometry.is_axis(dim) && modes[dim] != length) {
      fail(ErrorCode::invalid_transform,
           "axis {} is not transformed, so the {} cannot have {} modes for its {}", dim - 1, side,
           modes[dim], length);
    }
    if (modes[dim] > length && role == Role::output) {
      fail(ErrorCode::invalid_transform,
           "the output has {} modes along axis {}, but the transform yields only {}", modes[dim],
           dim - 1, length);
    }
  }
  if (halved > 0) shape[halved - 1] = shape[halved - 1] / 2 + 1;
  return shape;
}

/// Kernels hold both in the transform's precision, and an output's scale as its reciprocal.
void check_scale_and_bias(const Layout& layout, Precision precision, const char* side) {
  const double least = precision == Precision::float32 ? std::numeric_limits<float>::min()
                                                       : std::numeric_limits<double>::min();
  const auto is_within = [&](double value, double low) {
    return std::abs(value) >= low && std::abs(value) <= 1 / least;
  };
  if (!is_within(layout.scale, least)) {
    fail(ErrorCode::invalid_transform,
         "the {} scale is {}; it must be finite and not 0, and in this precision from {:.2} to "
         "{:.2} in size",
         side, layout.scale, least, 1 / least);
  }
  if (!is_within(layout.bias, 0))
    fail(ErrorCode::invalid_transform, "the {} bias is {}, which is beyond this precision's range",
         side, layout.bias);
}

Scalar checked_type(const Transform& transform, const Geometry& geometry, const Layout& layout,
                    Role role) {
  const char* side = name_of(role);
  const Scalar native = scalar_of(transform.precision);
  const Scalar type = layout.type.value_or(native);
  check_enumerator(type, Scalar::uint64, ErrorCode::invalid_transform, "Scalar");
  if (type == Scalar::boolean && !geometry.axes.empty())
    fail(ErrorCode::invalid_transform, "the {} is boolean, which is for conversions only", side);
  check_scale_and_bias(layout, transform.precision, side);
  if (layout.bias != 0 && !is_unsigned(type))
    fail(ErrorCode::invalid_transform, "the {} is {}, but only unsigned types take a bias", side,
         name_of(type));
  if (type != native && ((role == Role::input && transform.load_callback) ||
                         (role == Role::output && transform.store_callback))) {
    fail(ErrorCode::invalid_transform,
         "the {} has a callback, so that must convert it; leave its type unset", side);
  }
  return type;
}

/// `whole` is the lengths that the transform reads or writes.
std::vector<Int> checked_shape(const Geometry& geometry, const std::vector<std::size_t>& shape,
                               Role role, const std::vector<Int>& whole) {
  if (shape.empty()) return whole;
  const char* side = name_of(role);
  if (shape.size() != whole.size() - 1) {
    fail(ErrorCode::invalid_transform, "the {}'s shape has {} axes and the transform's {}", side,
         shape.size(), whole.size() - 1);
  }
  std::vector<Int> own = checked_lengths(as_size(whole.front()), shape,
                                         role == Role::input ? "input's shape" : "output's shape");
  for (std::size_t dim = 1; dim < own.size(); ++dim) {
    if (own[dim] > whole[dim] && role == Role::output) {
      fail(ErrorCode::invalid_transform,
           "the output has {} values along axis {}, but the transform yields only {}", own[dim],
           dim - 1, whole[dim]);
    }
    if (own[dim] < whole[dim] && !geometry.is_axis(dim)) {
      fail(ErrorCode::invalid_transform,
           "axis {} is not transformed, so the {} cannot have {} values for its {}", dim - 1, side,
           own[dim], whole[dim]);
    }
  }
  return own;
}

/// `room` is the lengths that packed strides leave space for.
std::vector<Int> checked_strides(const Layout& layout, const std::vector<Int>& room,
                                 const char* side) {
  if (!layout.strides.empty() && layout.strides.size() != room.size() - 1) {
    fail(ErrorCode::invalid_transform,
         "the {} needs a stride for each of the shape's axes: {}, not {}", side, room.size() - 1,
         layout.strides.size());
  }
  const auto checked = [&](Int stride, Int length) -> Int {
    const Int limit = max_reach / length;
    if (stride <= limit && stride >= -limit) return stride;
    // No step is ever taken along a length of 1.
    if (length == 1) return 0;
    fail(ErrorCode::invalid_transform, "the {} stride {} reaches past the limit of {} elements",
         side, stride, max_reach);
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
    fail(ErrorCode::invalid_transform, "the {} has {} axes; it needs 1 to {}", name, shape.size(),
         max_rank);
  }
  if (batch == 0) fail(ErrorCode::invalid_transform, "the batch is 0; it must be at least 1");
  std::vector<std::size_t> sizes{batch};
  sizes.insert(sizes.end(), shape.begin(), shape.end());
  std::vector<Int> lengths;
  for (const std::size_t size : sizes) {
    if (size == 0)
      fail(ErrorCode::invalid_transform, "the {} {} has a length of 0", name,
           fmt::join(shape, "x"));
    if (size > as_size(max_elements / product(lengths))) {
      fail(ErrorCode::invalid_transform,
           "a batch of {} of the {} {} has more than the limit of {} elements", batch, name,
           fmt::join(shape, "x"), max_elements);
    }
    lengths.push_back(static_cast<Int>(size));
  }
  return lengths;
}

Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               Role role, std::vector<Int> lengths) {
  Array array{.format = checked_format(transform, geometry, layout, role),
              .type = checked_type(transform, geometry, layout, role),
              .lengths = std::move(lengths)};
  array.element_bytes = scalar_bytes(array.type) * (array.format == Format::interleaved ? 2 : 1);
  const std::size_t halved = has_half_spectrum(transform.kind) ? geometry.halved : 0;
  const std::size_t own_halved = is_complex(transform, geometry, role) ? halved : 0;
  const Int half = array.lengths[halved] / 2 + 1;
  if (own_halved > 0) array.lengths[halved] = half;

  check_shifted(geometry, layout, role, own_halved);
  array.shape = checked_shape(
      geometry,
      layout.modes.empty() ? layout.shape : shape_of_modes(geometry, layout, role, own_halved),
      role, array.lengths);
  std::vector<Int> room = array.shape;
  if (halved != own_halved && transform.placement == Placement::in_place)
    room[halved] = std::max(room[halved], 2 * half);
  array.strides = checked_strides(layout, room, name_of(role));
  for (std::size_t dim = 0; dim < room.size(); ++dim) {
    // What is cropped about position 0 is read from the middle, or from both ends.
    const bool is_about_zero =
        std::ranges::count(layout.shifted, dim - 1) > 0 ||
        (!layout.modes.empty() && dim != own_halved && geometry.kind_of(dim) == Kind::complex);
    if (is_about_zero || array.shape[dim] < array.lengths[dim])
      array.lengths[dim] = array.shape[dim];
    const Int reach = array.strides[dim] * (array.lengths[dim] - 1);
    (reach < 0 ? array.lowest : array.highest) += reach;
  }
  return array;
}

}  // namespace fftsmith
