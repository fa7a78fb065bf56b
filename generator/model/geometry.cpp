#include "generator/model/geometry.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "generator/model/callback_source.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/tokens.hpp"

namespace fftsmith {
namespace {

bool has_spectral_filter(const Transform& transform) {
  return transform.filter ? transform.filter->mode == ConvolutionMode::spectral
                          : transform.on_spectrum.has_value();
}

std::vector<std::size_t> checked_axes(const Transform& transform) {
  const std::size_t rank = transform.shape.size();
  std::vector<std::size_t> axes;
  for (const std::size_t axis : transform.axes.of_rank(rank)) {
    if (axis >= rank)
      fail(ErrorCode::invalid_transform, "there is no axis {} in a shape of {} axes", axis, rank);
    if (std::ranges::count(axes, axis + 1) > 0)
      fail(ErrorCode::invalid_transform, "axis {} is named twice", axis);
    axes.push_back(axis + 1);
  }
  const bool is_plain = transform.kind == Kind::complex || transform.kind == Kind::real;
  if (axes.empty() && (!is_plain || is_convolution(transform))) {
    fail(ErrorCode::invalid_transform, "a {} needs at least one axis",
         is_plain                            ? "convolution"
         : has_half_spectrum(transform.kind) ? "real transform"
                                             : "DCT or DST");
  }
  return axes;
}

/// Gives each axis its kind, and finds the one that is halved.
void set_kinds(Geometry& geometry, const Transform& transform) {
  const Kind kind = transform.kind;
  const std::size_t count = geometry.axes.size();
  geometry.kinds = transform.axis_kinds;
  if (geometry.kinds.empty()) {
    geometry.kinds.assign(count, is_trigonometric(kind) ? kind : Kind::complex);
  } else if (is_trigonometric(kind)) {
    fail(ErrorCode::invalid_transform,
         "with a kind for each axis, real values on both sides are the kind real");
  } else if (geometry.kinds.size() != count) {
    fail(ErrorCode::invalid_transform, "each transformed axis needs a kind: expected {}, got {}",
         count, geometry.kinds.size());
  }
  std::size_t last_fourier = 0;
  for (const std::size_t dim : geometry.axes) {
    const Kind own = geometry.kind_of(dim);
    if (own != Kind::complex && !is_trigonometric(own))
      fail(ErrorCode::invalid_transform,
           "the kind of axis {} must be complex, for Fourier, or a DCT or DST", dim - 1);
    if (own == Kind::dct1 && geometry.lengths[dim] < 2)
      fail(ErrorCode::invalid_transform,
           "a DCT of type I needs a length of at least 2, but axis {} has 1", dim - 1);
    if (own == Kind::complex) last_fourier = dim;
    if (own != Kind::complex && transform.on_spectrum)
      fail(ErrorCode::invalid_transform,
           "on_spectrum is for Fourier axes; between DCTs, give a filter in the mode spectral");
    if (own != Kind::complex && transform.filter && !has_spectral_filter(transform))
      fail(ErrorCode::invalid_transform,
           "a filter needs the kind complex or real, or between DCTs the mode spectral");
  }
  if (has_half_spectrum(kind) && last_fourier == 0)
    fail(ErrorCode::invalid_transform,
         "a half spectrum needs a Fourier axis; DCTs and DSTs alone are the kind real");
  if (kind == Kind::real && last_fourier > 0 && !is_convolution(transform)) {
    if (!transform.axis_kinds.empty())
      fail(ErrorCode::invalid_transform,
           "axis {} is Fourier, so real values need the kind real_to_complex", last_fourier - 1);
    fail(ErrorCode::invalid_transform,
         "the kind real is for convolutions, with a filter, and conversions, with Axes::none(); "
         "the FFT of real values is the kind real_to_complex");
  }
  if (has_half_spectrum(kind) || (kind == Kind::real && has_spectral_filter(transform)))
    geometry.halved = last_fourier;
}

/// With a batch of 1 first.
std::vector<Int> filter_lengths(const Filter& filter, const Geometry& geometry) {
  const std::size_t rank = geometry.lengths.size() - 1;
  const bool is_spectrum = filter.mode == ConvolutionMode::spectral;
  const bool is_implied = is_spectrum && filter.shape.empty();
  if (filter.shape.size() != rank && !is_implied) {
    fail(ErrorCode::invalid_transform,
         "the filter has {} axes and the signal {}; give it lengths of 1 to match",
         filter.shape.size(), rank);
  }
  std::vector<Int> lengths = is_implied ? std::vector<Int>(rank + 1, 1)
                                        : checked_lengths(1, filter.shape, "filter's shape");
  if (!is_spectrum) return lengths;
  for (const std::size_t dim : geometry.axes) {
    const Int length = geometry.lengths[dim];
    const Int values = dim == geometry.halved ? length / 2 + 1 : length;
    if (lengths[dim] != values && !is_implied) {
      fail(ErrorCode::invalid_transform,
           "along axis {}, the signal's spectrum has {} values, but the filter has {}", dim - 1,
           values, lengths[dim]);
    }
    lengths[dim] = values;
  }
  return lengths;
}

/// The lengths of the result of a convolution, the batch first.
std::vector<Int> convolved_lengths(const Transform& transform, const Filter& filter,
                                   const Geometry& geometry) {
  if (has_half_spectrum(transform.kind))
    fail(ErrorCode::invalid_transform, "{} needs the kind complex or real",
         transform.filter ? "a filter" : "on_spectrum");
  if (filter.real_spectrum && filter.mode != ConvolutionMode::spectral)
    fail(ErrorCode::invalid_transform, "only a filter in the mode spectral has a real spectrum");
  if (!transform.windows.empty())
    fail(ErrorCode::invalid_transform, "a convolution takes no window");
  if (transform.norm == Norm::ortho || transform.norm == Norm::forward)
    fail(ErrorCode::invalid_transform, "a convolution takes no norm; give it a scale instead");
  const std::vector<Int> taps = filter_lengths(filter, geometry);
  for (const Layout* layout : {&transform.input, &transform.output, &filter.layout}) {
    if (!layout->shape.empty())
      fail(ErrorCode::invalid_transform,
           "the layouts of a convolution take no shape; use strides, or another mode");
    if (!layout->modes.empty() || !layout->shifted.empty())
      fail(ErrorCode::invalid_transform,
           "the layouts of a convolution take no modes and no shifted axes");
  }
  if (filter.layout.batch_stride)
    fail(ErrorCode::invalid_transform,
         "the batch shares the filter, so that takes no batch stride");
  std::vector<std::size_t> result;
  for (std::size_t dim = 1; dim < taps.size(); ++dim) {
    const Int length = geometry.lengths[dim];
    if (!geometry.is_axis(dim) && taps[dim] != 1 && taps[dim] != length) {
      fail(ErrorCode::invalid_transform,
           "axis {} is looped over, so the filter's length there must be 1 or {}, not {}", dim - 1,
           length, taps[dim]);
    }
    if (filter.mode == ConvolutionMode::circular && taps[dim] > length) {
      fail(ErrorCode::invalid_transform,
           "along axis {}, a circular filter of {} is longer than the signal of {}", dim - 1,
           taps[dim], length);
    }
    const bool grows = geometry.is_axis(dim) && filter.mode != ConvolutionMode::spectral;
    const ConvolutionMode mode = grows ? ConvolutionMode::full : ConvolutionMode::same;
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
    output.planar =
        output.planar || (transform.input.planar && transform.quantity == Quantity::value);
  }
  return output;
}

void check_enumerators(const Transform& transform) {
  check_enumerator(transform.kind, Kind::real, ErrorCode::invalid_transform, "Kind");
  check_enumerator(transform.precision, Precision::float64, ErrorCode::invalid_transform,
                   "Precision");
  check_enumerator(transform.placement, Placement::in_place, ErrorCode::invalid_transform,
                   "Placement");
  check_enumerator(transform.norm, Norm::none, ErrorCode::invalid_transform, "Norm");
  check_enumerator(transform.quantity, Quantity::decibels, ErrorCode::invalid_transform,
                   "Quantity");
  if (transform.filter)
    check_enumerator(transform.filter->mode, ConvolutionMode::spectral,
                     ErrorCode::invalid_transform, "ConvolutionMode");
}

void check_windows(const Transform& transform, const Geometry& geometry) {
  const std::size_t count = transform.windows.size();
  if (count > 0 && count != geometry.axes.size()) {
    fail(ErrorCode::invalid_transform,
         "there are {} windows for {} transformed axes; an empty one stands for none", count,
         geometry.axes.size());
  }
  const double most = transform.precision == Precision::float32 ? FLT_MAX : DBL_MAX;
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<double>& weights = transform.windows[i];
    const Int wanted =
        geometry.framing ? geometry.framing->length : geometry.input.shape[geometry.axes[i]];
    if (!weights.empty() && std::ssize(weights) != wanted) {
      fail(ErrorCode::invalid_transform, "a window has {} weights, but {} has {} values",
           weights.size(),
           geometry.framing ? "a frame"
                            : fmt::format("along axis {} the input", geometry.axes[i] - 1),
           wanted);
    }
    for (const double weight : weights) {
      if (std::isnan(weight) || std::abs(weight) > most)
        fail(ErrorCode::invalid_transform,
             "a window has the weight {}; it must be a number within this precision's range",
             weight);
    }
  }
}

/// Makes the geometry of a signal that of its frames, and gives it its two sides.
void cut_into_frames(Geometry& geometry, const Transform& transform, const Framing& framing) {
  const auto side = [&](bool is_output, const std::vector<Int>& lengths) {
    return array_of(transform, geometry, is_output ? transform.output : transform.input,
                    is_output ? Role::output : Role::input, lengths);
  };
  Array signal = side(framing.is_inverse, geometry.lengths);
  for (std::vector<Int>* list : {&signal.lengths, &signal.shape, &signal.strides})
    list->insert(list->end() - 1, list == &signal.strides ? 0 : 1);

  std::vector<std::size_t> shape = transform.shape;
  shape.back() = as_size(framing.frames);
  shape.push_back(as_size(framing.length));
  geometry.lengths = checked_lengths(transform.batch, shape, "frames' shape");
  ++geometry.axes.front();
  if (geometry.halved > 0) ++geometry.halved;
  geometry.framing = framing;
  geometry.input = side(!framing.is_inverse, geometry.lengths);
  geometry.output = std::move(signal);
  if (!framing.is_inverse) std::swap(geometry.input, geometry.output);
}

void set_sides(Geometry& geometry, const Transform& transform) {
  std::vector<Int> output_lengths = geometry.lengths;
  if (const std::optional<Filter>& filter = transform.filter) {
    output_lengths = convolved_lengths(transform, *filter, geometry);
    geometry.filter = array_of(transform, geometry, filter->layout, Role::filter,
                               filter_lengths(*filter, geometry));
  } else if (transform.on_spectrum) {
    output_lengths = convolved_lengths(transform, {.mode = ConvolutionMode::spectral}, geometry);
  }
  geometry.input = array_of(transform, geometry, transform.input, Role::input, geometry.lengths);
  geometry.output =
      array_of(transform, geometry, output_layout(transform), Role::output, output_lengths);
}

void check_callback(const std::optional<Callback>& callback, const char* role) {
  if (!callback) return;
  const std::string& name = callback->name;
  if (!is_identifier(name)) {
    fail(ErrorCode::invalid_transform, "the {} callback's name \"{}\" is not an identifier", role,
         name);
  }
  if (callback->local_bytes > as_size(max_elements)) {
    fail(ErrorCode::invalid_transform, "the {} callback asks for {} bytes of local memory", role,
         callback->local_bytes);
  }
}

void check_places(Geometry& geometry, const Transform& transform) {
  const auto check = [&](const std::optional<Callback>& callback, const char* role, bool has_rival,
                         const Array* array) {
    if (!callback) return;
    geometry.has_places = true;
    check_callback(callback, role);
    if (has_rival)
      fail(ErrorCode::invalid_transform,
           "a side takes one callback, but has {} and one of the other form", role);
    if (callback->local_bytes > 0 || CallbackSource(*callback).synchronizes)
      fail(ErrorCode::invalid_transform,
           "{} works on one value; it has no local memory and no barrier", role);
    if (array != nullptr && transform.placement == Placement::in_place &&
        !strides_nest(array->lengths, array->strides))
      fail(ErrorCode::invalid_transform,
           "in place, {} needs positive strides that do not interleave", role);
  };
  check(transform.on_load, "on_load", transform.load_callback.has_value(), &geometry.input);
  check(transform.on_store, "on_store", transform.store_callback.has_value(), &geometry.output);
  check(transform.on_spectrum, "on_spectrum", false, nullptr);
  parameters_of(transform);
  if (!transform.on_spectrum || !transform.filter ||
      transform.filter->mode != ConvolutionMode::circular)
    return;
  // Such a convolution may be padded, and the callback would see another length's spectrum.
  for (const std::size_t dim : geometry.axes) {
    if (!is_smooth(geometry.lengths[dim]))
      fail(ErrorCode::invalid_transform,
           "the length {} has a prime factor above 13, so on_spectrum cannot go with a circular "
           "filter; give its spectrum, in the mode spectral",
           geometry.lengths[dim]);
  }
}

}  // namespace

std::vector<Direction> directions_of(const Transform& transform,
                                     const std::optional<Direction>& only) {
  std::vector<Direction> directions;
  const bool returns =
      transform.kind == Kind::complex_to_real || (transform.stft && transform.stft->inverse);
  const bool is_one_way =
      has_half_spectrum(transform.kind) || is_convolution(transform) || transform.stft;
  if (!returns && only != Direction::inverse) directions.push_back(Direction::forward);
  if ((returns || !is_one_way) && only != Direction::forward)
    directions.push_back(Direction::inverse);
  if (directions.empty()) {
    fail(ErrorCode::invalid_argument, "{}",
         is_convolution(transform) ? "a convolution is forward only"
         : has_half_spectrum(transform.kind)
             ? "real-to-complex is forward only, and complex-to-real inverse only"
             : "an STFT has one direction, which Stft::inverse chooses");
  }
  return directions;
}

Geometry validate(const Transform& transform) {
  check_enumerators(transform);
  Geometry geometry{.lengths = checked_lengths(transform.batch, transform.shape, "shape"),
                    .axes = checked_axes(transform)};
  set_kinds(geometry, transform);
  if (!std::isfinite(transform.forward_scale) || !std::isfinite(transform.inverse_scale)) {
    fail(ErrorCode::invalid_transform, "the scales must be finite, but are {} and {}",
         transform.forward_scale, transform.inverse_scale);
  }
  check_callback(transform.load_callback, "load");
  check_callback(transform.store_callback, "store");

  const bool in_place = transform.placement == Placement::in_place;
  if (transform.stft) {
    cut_into_frames(geometry, transform, framing_of(transform, *transform.stft));
  } else {
    set_sides(geometry, transform);
  }
  check_windows(transform, geometry);
  if (transform.stft && transform.stft->normalize && geometry.is_framed(geometry.output)) {
    check_invertible(geometry.framing.value(),
                     transform.windows.empty() ? std::vector<double>{} : transform.windows.front(),
                     transform.precision);
  }
  if (in_place &&
      (geometry.input.format == Format::planar) != (geometry.output.format == Format::planar)) {
    fail(ErrorCode::invalid_transform,
         "in place, both sides must be planar or neither; transform out of place");
  }
  if (overlaps_itself(geometry.output)) {
    fail(ErrorCode::invalid_transform,
         "output elements overlap, or interleave too finely to tell: lengths {} (the batch first) "
         "have strides {}",
         fmt::join(geometry.output.lengths, ", "), fmt::join(geometry.output.strides, ", "));
  }
  check_places(geometry, transform);
  geometry.may_overwrite_input =
      (in_place || transform.may_overwrite_input) && !overlaps_itself(geometry.input);
  return geometry;
}

Int convolved_length(ConvolutionMode mode, Int signal, Int taps) {
  if (mode == ConvolutionMode::full) return signal + taps - 1;
  return mode == ConvolutionMode::valid ? std::abs(signal - taps) + 1 : signal;
}

}  // namespace fftsmith
