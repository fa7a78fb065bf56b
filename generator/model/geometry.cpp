#include "generator/model/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_transform;

std::vector<std::size_t> checked_axes(const Transform& transform) {
  const std::size_t rank = transform.shape.size();
  std::vector<std::size_t> axes;
  for (const std::size_t axis : transform.axes.of_rank(rank)) {
    if (axis >= rank) fail(invalid, "there is no axis {} in a shape of {} axes", axis, rank);
    if (std::ranges::count(axes, axis + 1) > 0) fail(invalid, "axis {} is named twice", axis);
    if (transform.kind == Kind::dct1 && transform.shape[axis] < 2) {
      fail(invalid, "a DCT of type I needs a length of at least 2, but axis {} has 1", axis);
    }
    axes.push_back(axis + 1);
  }
  const bool is_plain = transform.kind == Kind::complex || transform.kind == Kind::real;
  if (axes.empty() && (!is_plain || transform.filter)) {
    fail(invalid, "a {} needs at least one axis",
         is_plain                            ? "convolution"
         : has_half_spectrum(transform.kind) ? "real transform"
                                             : "DCT or DST");
  }
  if (!axes.empty() && transform.kind == Kind::real && !transform.filter) {
    fail(invalid,
         "the kind real is for convolutions, with a filter, and conversions, with Axes::none(); "
         "the FFT of real values is the kind real_to_complex");
  }
  return axes;
}

/// The lengths of the result of a convolution, the batch first.
std::vector<Int> convolved_lengths(const Transform& transform, const Filter& filter,
                                   const Geometry& geometry) {
  if (transform.kind != Kind::complex && transform.kind != Kind::real)
    fail(invalid, "a filter needs the kind complex or real");
  if (transform.norm == Norm::ortho || transform.norm == Norm::forward)
    fail(invalid, "a convolution takes no norm; give it a scale instead");
  if (filter.shape.size() != transform.shape.size()) {
    fail(invalid, "the filter has {} axes and the signal {}; give it lengths of 1 to match",
         filter.shape.size(), transform.shape.size());
  }
  if (!transform.input.shape.empty() || !transform.output.shape.empty() ||
      !filter.layout.shape.empty()) {
    fail(invalid, "the layouts of a convolution take no shape; use strides, or another mode");
  }
  if (filter.layout.batch_stride)
    fail(invalid, "the batch shares the filter, so that takes no batch stride");
  const std::vector<Int> taps = checked_lengths(1, filter.shape, "filter's shape");
  std::vector<std::size_t> result;
  for (std::size_t dim = 1; dim < taps.size(); ++dim) {
    const Int length = geometry.lengths[dim];
    if (!geometry.is_axis(dim) && taps[dim] != 1 && taps[dim] != length) {
      fail(invalid, "axis {} is looped over, so the filter's length there must be 1 or {}, not {}",
           dim - 1, length, taps[dim]);
    }
    if (filter.mode == ConvolutionMode::circular && taps[dim] > length) {
      fail(invalid, "along axis {}, a circular filter of {} is longer than the signal of {}",
           dim - 1, taps[dim], length);
    }
    const ConvolutionMode mode =
        geometry.is_axis(dim) ? ConvolutionMode::full : ConvolutionMode::same;
    result.push_back(as_size(convolved_length(mode, length, taps[dim])));
  }
  std::vector<Int> lengths = checked_lengths(transform.batch, result, "full convolution");
  for (const std::size_t dim : geometry.axes)
    lengths[dim] = convolved_length(filter.mode, geometry.lengths[dim], taps[dim]);
  return lengths;
}

/// In place, an output without strides of its own has those of the input, and its planes.
Layout output_layout(const Transform& transform) {
  Layout output = transform.output;
  if (transform.placement == Placement::in_place && output.strides.empty() &&
      !has_half_spectrum(transform.kind)) {
    output.strides = transform.input.strides;
    if (!output.batch_stride) output.batch_stride = transform.input.batch_stride;
    output.planar = output.planar || transform.input.planar;
  }
  return output;
}

void check_enumerators(const Transform& transform) {
  check_enumerator(transform.kind, Kind::real, invalid, "Kind");
  check_enumerator(transform.precision, Precision::float64, invalid, "Precision");
  check_enumerator(transform.placement, Placement::in_place, invalid, "Placement");
  check_enumerator(transform.norm, Norm::none, invalid, "Norm");
  if (transform.filter)
    check_enumerator(transform.filter->mode, ConvolutionMode::circular, invalid, "ConvolutionMode");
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

std::vector<Direction> directions_of(const Transform& transform,
                                     const std::optional<Direction>& only) {
  std::vector<Direction> directions;
  if (transform.kind != Kind::complex_to_real && only != Direction::inverse)
    directions.push_back(Direction::forward);
  if (transform.kind != Kind::real_to_complex && !transform.filter && only != Direction::forward)
    directions.push_back(Direction::inverse);
  if (directions.empty()) {
    fail(ErrorCode::invalid_argument, "{}",
         transform.filter ? "a convolution is forward only"
                          : "real-to-complex is forward only, and complex-to-real inverse only");
  }
  return directions;
}

Geometry validate(const Transform& transform) {
  check_enumerators(transform);
  Geometry geometry{.lengths = checked_lengths(transform.batch, transform.shape, "shape"),
                    .axes = checked_axes(transform)};
  if (!std::isfinite(transform.forward_scale) || !std::isfinite(transform.inverse_scale)) {
    fail(invalid, "the scales must be finite, but are {} and {}", transform.forward_scale,
         transform.inverse_scale);
  }
  check_callback(transform.load_callback, "load");
  check_callback(transform.store_callback, "store");

  const bool in_place = transform.placement == Placement::in_place;
  std::vector<Int> output_lengths = geometry.lengths;
  if (const std::optional<Filter>& filter = transform.filter) {
    output_lengths = convolved_lengths(transform, *filter, geometry);
    geometry.filter = array_of(transform, geometry, filter->layout, Role::filter,
                               checked_lengths(1, filter->shape, "filter's shape"));
  }
  geometry.input = array_of(transform, geometry, transform.input, Role::input, geometry.lengths);
  geometry.output =
      array_of(transform, geometry, output_layout(transform), Role::output, output_lengths);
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

Int convolved_length(ConvolutionMode mode, Int signal, Int taps) {
  if (mode == ConvolutionMode::full) return signal + taps - 1;
  return mode == ConvolutionMode::valid ? std::abs(signal - taps) + 1 : signal;
}

}  // namespace fftsmith
