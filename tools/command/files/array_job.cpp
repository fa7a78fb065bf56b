#include "tools/command/files/array_job.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "fftsmith/operands.hpp"

namespace fftsmith::tools {
namespace {

using AxisList = std::vector<std::size_t>;

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw std::invalid_argument(fmt::format(message, std::forward<Values>(values)...));
}

// Types

void check_bias(std::string_view name, const Layout& side, const NumberType& type) {
  if (side.bias == 0 || type.is_unsigned()) return;
  refuse("--{}-bias needs an unsigned type, not {}", name, type.name);
}

/// Leaves a file's numbers as they are if the kernels can read them, and says so in `side`.
/// Otherwise the host decodes them to `computed`, and takes over the side's scale and bias.
Staging stage(const ElementType& file, const ElementType& computed, bool readable, Layout& side) {
  if (readable && file.complex == computed.complex) {
    side.type = file.part.scalar;
    return {{file.part, file.complex}};
  }
  side.type = computed.part.scalar;
  return {computed, Decoding{std::exchange(side.scale, 1), std::exchange(side.bias, 0)}};
}

Staging stage_for_fft(const ElementType& file, bool complex, const Transform& transform,
                      Layout& side) {
  // In place, both sides have one type and order. A device may lack doubles, if none are needed.
  const bool readable =
      transform.placement == Placement::out_of_place && file.part.scalar != Scalar::boolean &&
      (file.part.scalar != Scalar::float64 || transform.precision == Precision::float64);
  return stage(file, element_type(transform.precision, complex), readable, side);
}

/// The type that was asked for, or else `usual`; `side` is told of it.
ElementType result_type(const ArrayRequest& asked, const ElementType& usual, Layout& side) {
  const ElementType type = asked.output_type.value_or(usual);
  if (type.complex && !usual.complex) refuse("the result is real, and cannot be {}", type.name());
  check_bias("output", side, type.part);
  side.type = type.part.scalar;
  return {type.part, usual.complex};
}

/// The same for a transform that yields complex values, or real ones.
ElementType transformed_type(const ArrayRequest& asked, bool complex, Transform& transform) {
  const bool stays_complex = complex && transform.quantity == Quantity::value;
  return result_type(asked, element_type(transform.precision, stays_complex), transform.output);
}

// Shapes

void check_not_empty(std::string_view name, const Shape& shape, const AxisList& axes) {
  if (shape.empty()) refuse("the {} is 0-d: it has no axis to transform", name);
  for (const std::size_t axis : axes) {
    if (shape[axis] == 0) refuse("the {} is empty: axis {} has length 0", name, axis);
  }
}

/// The axes that were asked for, or else the last `count`.
AxisList axes_or_last(const Request& request, std::size_t rank, std::size_t count) {
  AxisList axes = request.axes_for_rank(rank);
  if (!request.axes && count < rank) axes.erase(axes.begin(), axes.end() - std::ptrdiff_t(count));
  return axes;
}

AxisList transformed_axes(const ArrayRequest& asked, const Shape& shape) {
  check_not_empty("array", shape, {});
  const std::size_t first = asked.batched ? 1 : 0;
  const std::size_t rank = shape.size() - first;
  const Transform& flags = asked.request.problem.transform;
  const std::array<std::pair<const char*, std::size_t>, 3> lists{
      {{"--shape", asked.lengths.size()},
       {"--input-modes", flags.input.modes.size()},
       {"--output-modes", flags.output.modes.size()}}};
  std::size_t count = rank;
  for (const auto& [flag, given] : lists) count = given == 0 ? count : std::min(count, given);
  AxisList axes = axes_or_last(asked.request, rank, count);
  for (const auto& [flag, given] : lists) {
    if (given == 0 || given == axes.size()) continue;
    refuse("{} needs a length for each of the {} transformed axes, not {}", flag, axes.size(),
           given);
  }
  if (asked.request.real && axes.empty())
    refuse("--real needs an axis; use convert to change only the type");
  for (std::size_t& axis : axes) axis += first;
  check_not_empty("array", shape, axes);
  return axes;
}

/// The length of the real data behind a half spectrum: even, unless the user knows better.
std::size_t real_length(std::size_t half, std::optional<std::size_t> given) {
  const std::size_t even = 2 * (half - 1);
  const std::size_t length = given.value_or(even);
  if (length > 0 && length / 2 + 1 == half) return length;
  if (half == 1) refuse("a half spectrum of one value needs --length 1");
  refuse("--length {} does not suit a half spectrum of {} values; give {} or {}", length, half,
         even, even + 1);
}

/// `shape` with these lengths along `axes`; empty if there are none.
Shape with_lengths(Shape shape, const AxisList& axes, const Shape& lengths) {
  if (lengths.empty()) return {};
  for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = lengths[i];
  return shape;
}

/// The library is asked about one point of the looped axes, since those may be empty.
Transform point_of(const Transform& transform) {
  Transform point = transform;
  point.placement = Placement::out_of_place;
  std::vector shapes{&point.shape, &point.input.shape, &point.input.modes, &point.output.modes};
  if (point.filter) shapes.push_back(&point.filter->shape);
  for (Shape* const shape : shapes) {
    for (std::size_t axis = 0; axis < shape->size(); ++axis) {
      if (!is_transformed(transform, axis)) (*shape)[axis] = 1;
    }
  }
  return point;
}

/// `shape` with the lengths that a side of a point has along the transformed axes.
Shape shape_of(const Operand& side, const Transform& transform) {
  Shape shape = transform.shape;
  for (const std::size_t axis : axes_of(transform)) shape[axis] = side.shape[axis];
  return shape;
}

Shape result_shape(const Transform& transform) {
  if (is_conversion(transform)) return transform.shape;
  return shape_of(operands(point_of(transform)).output, transform);
}

/// Sets the transform's lengths, which start as the array's, and gives its modes the array's rank.
void settle_lengths(const ArrayRequest& asked, Transform& transform) {
  const AxisList axes = axes_of(transform);
  const Shape array = transform.shape;
  Layout& input = transform.input;
  input.modes = with_lengths(array, axes, input.modes);
  transform.output.modes = with_lengths(array, axes, transform.output.modes);
  if (!asked.lengths.empty()) {
    if (input.modes.empty()) input.shape = array;
    transform.shape = with_lengths(array, axes, asked.lengths);
    checked_product(transform.shape, 2 * sizeof(double));  // Throws if the bytes overflow.
  } else if (!input.modes.empty()) {
    transform.shape = input.modes;
  } else if (transform.kind == Kind::complex_to_real) {
    std::size_t& halved = transform.shape[halved_axis(transform)];
    halved = real_length(halved, asked.real_length);
  }
  if (input.modes.empty()) return;
  const Shape held = shape_of(operands(point_of(transform)).input, transform);
  if (held != array) {
    refuse("these --input-modes are an array of {}, not {}", format_shape(held),
           format_shape(array));
  }
}

/// Whether frames x bins are the halves that a real signal gives, rather than whole spectra.
bool is_half_of_frames(const ArrayLayout& array, std::size_t length) {
  if (array.shape.size() < 2 || !array.type.complex) {
    refuse("an STFT is a complex array of frames x bins, not {} of shape ({})", array.type.name(),
           fmt::join(array.shape, ", "));
  }
  const std::size_t bins = array.shape.back();
  if (bins != length / 2 + 1 && bins != length) {
    refuse("the last axis has {} bins, but --length {} gives {}, or {} for a complex signal", bins,
           length, length / 2 + 1, length);
  }
  return bins == length / 2 + 1;
}

/// What torch.istft returns: all that the frames cover, less what centring has added.
std::size_t samples_of(const Stft& stft) {
  const std::size_t samples = checked_product({stft.frames.value() - 1, stft.hop}) +
                              (stft.center == Center::none ? stft.length : stft.length % 2);
  if (samples == 0) refuse("one centred frame stands for no samples, unless --samples is given");
  return samples;
}

/// Repeats the signal along looped axes where it is alone with several filters, and returns the
/// lengths of the result.
Shape broadcast(Transform& transform, const Shape& taps) {
  for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
    if (is_transformed(transform, axis)) continue;
    std::size_t& signal = transform.shape[axis];
    const std::size_t filter = taps[axis];
    if (signal == 1) signal = filter;
    if (filter != 1 && filter != signal) {
      refuse("axis {} is not convolved, so its lengths {} and {} must be equal, or one of them 1",
             axis, signal, filter);
    }
  }
  return result_shape(transform);
}

Problem base_problem(const ArrayRequest& asked, const ArrayLayout& array, const AxisList& axes,
                     Precision usual) {
  Request request = asked.request;
  request.axes.emplace(axes.begin(), axes.end());
  request.windows.clear();  // They wait for the input's own lengths.
  for (const auto& [flag, shift] : {std::pair{"--input-shifted", &request.input_shift},
                                    std::pair{"--output-shifted", &request.output_shift}}) {
    if (!asked.batched || !shift->axes) continue;
    AxisList shifted = resolve_axes(flag, shift->axes, array.shape.size() - 1);
    for (std::size_t& axis : shifted) ++axis;
    shift->axes.emplace(shifted.begin(), shifted.end());
  }
  Problem problem = request.for_shape(array.shape);
  Transform& transform = problem.transform;
  check_bias("input", transform.input, array.type.part);
  transform.batch = 1;  // A batch is one more looped axis.
  transform.precision = asked.request.precision.value_or(usual);
  return problem;
}

/// Says the same with a kind for each axis, which leaves `kind` to say what the sides hold.
void spread_kind(Transform& transform) {
  if (!is_real_to_real(transform.kind)) return;
  transform.axis_kinds.assign(axes_of(transform).size(), transform.kind);
  transform.kind = Kind::complex;
}

/// Whether a filter's spectrum is one that leaves a real signal real.
bool keeps_real(const Transform& transform, const Shape& spectrum, bool is_complex) {
  const std::size_t axis = halved_axis(transform);
  if (axis == spectrum.size()) return !is_complex;
  const std::size_t length = transform.shape[axis];
  return spectrum[axis] != length || length / 2 + 1 == length;
}

}  // namespace

ArrayJob transform_job(const ArrayRequest& asked, const ArrayLayout& array) {
  Problem problem =
      base_problem(asked, array, transformed_axes(asked, array.shape), array.type.part.precision());
  Transform& transform = problem.transform;
  if (transform.quantity != Quantity::value && array.type.complex) spread_kind(transform);
  const bool has_no_fourier_axis =
      !transform.axis_kinds.empty() && halved_axis(transform) == array.shape.size();
  if (has_no_fourier_axis && !array.type.complex) transform.kind = Kind::real;
  const Kind kind = transform.kind;
  if ((kind == Kind::real_to_complex || kind == Kind::real) && array.type.complex) {
    refuse("--real needs real data, not {}{}", array.type.name(),
           kind == Kind::real ? "" : "; to invert a half spectrum add --inverse");
  }
  // As in SciPy, a DCT or DST transforms real and imaginary parts apart.
  const bool complex_in =
      array.type.complex || kind == Kind::complex || kind == Kind::complex_to_real;
  const Staging input = stage_for_fft(array.type, complex_in, transform, transform.input);
  const ElementType type = transformed_type(
      asked, kind == Kind::real_to_complex || (complex_in && kind != Kind::complex_to_real),
      transform);
  settle_lengths(asked, transform);
  if (!asked.request.windows.empty())
    transform.windows = windows_of(point_of(transform), asked.request.windows);
  return {problem, input, std::nullopt, {type, result_shape(transform)}};
}

ArrayJob conversion_job(const ArrayRequest& asked, const ArrayLayout& array) {
  const NumberType& from = array.type.part;
  const ElementType wanted = asked.output_type.value_or(array.type);
  const bool complex = array.type.complex || wanted.complex;
  Problem problem = base_problem(asked, array, {}, Precision::float32);
  Transform& transform = problem.transform;
  transform.kind = complex ? Kind::complex : Kind::real;
  const auto is_scaled = [](const Layout& side) { return side.scale != 1 || side.bias != 0; };
  if (!asked.request.precision &&
      (is_scaled(transform.input) || is_scaled(transform.output) || transform.forward_scale != 1)) {
    transform.precision = std::max(from.precision(), wanted.part.precision());
  }
  const Staging input =
      stage(array.type, element_type(from.precision(), complex), true, transform.input);
  const ArrayLayout output{result_type(asked, {wanted.part, complex}, transform.output),
                           array.shape};
  return {problem, input, std::nullopt, output};
}

ArrayJob convolution_job(const ArrayRequest& asked, const ArrayLayout& signal,
                         const ArrayLayout& filter) {
  const std::size_t rank = signal.shape.size();
  if (filter.shape.size() > rank) {
    refuse("the filter has {} axes, and the signal only {}", filter.shape.size(), rank);
  }
  check_not_empty("filter", filter.shape, Request{}.axes_for_rank(filter.shape.size()));
  AxisList axes = axes_or_last(asked.request, rank, filter.shape.size());
  check_not_empty("signal", signal.shape, axes);
  Shape taps = filter.shape;
  taps.insert(taps.begin(), rank - taps.size(), 1);
  const bool is_spectrum = asked.request.filter.mode == ConvolutionMode::spectral;
  if (!is_spectrum) {
    const Transform& flags = asked.request.problem.transform;
    if (is_real_to_real(flags.kind) || !flags.axis_kinds.empty())
      refuse("--dct, --dst and --axis-kinds need --mode spectral");
    // To convolve with one value is to loop, which costs less and lets the axis be cut.
    const std::size_t last = axes.back();
    std::erase_if(axes, [&](std::size_t axis) { return taps[axis] == 1; });
    if (axes.empty()) axes.push_back(last);
  }

  Problem problem = base_problem(
      asked, signal, axes, std::max(signal.type.part.precision(), filter.type.part.precision()));
  Transform& transform = problem.transform;
  spread_kind(transform);
  const bool complex =
      signal.type.complex ||
      (is_spectrum ? !keeps_real(transform, taps, filter.type.complex) : filter.type.complex);
  transform.kind = complex ? Kind::complex : Kind::real;
  Filter& applied = transform.filter.emplace(asked.request.filter);
  applied.shape = taps;
  applied.real_spectrum = is_spectrum && !filter.type.complex;
  const Staging input = stage_for_fft(signal.type, complex, transform, transform.input);
  const Staging staged = stage_for_fft(filter.type, is_spectrum ? filter.type.complex : complex,
                                       transform, applied.layout);
  const ArrayLayout output{transformed_type(asked, complex, transform), broadcast(transform, taps)};
  return {problem, input, staged, output};
}

ArrayJob short_time_job(const ArrayRequest& asked, const ArrayLayout& array) {
  Request request = asked.request;
  const bool inverse = request.problem.direction() == Direction::inverse;
  Shape signal = array.shape;
  check_not_empty(inverse ? "spectrum" : "signal", signal, {});
  request.real = !array.type.complex;
  if (inverse) {
    request.real = is_half_of_frames(array, request.stft.length);
    signal.pop_back();
    check_not_empty("spectrum", signal, {signal.size() - 1});
    request.stft.frames = signal.back();
    signal.back() = asked.real_length ? *asked.real_length : samples_of(request.stft);
  }
  check_not_empty("signal", signal, {signal.size() - 1});
  request.windows.clear();
  request.precision = request.precision.value_or(array.type.part.precision());
  Problem problem = request.for_shape(signal);
  Transform& transform = problem.transform;
  check_bias("input", transform.input, array.type.part);
  // The host copies every value into its segments, so it may as well decode them.
  const Staging input = stage(array.type, element_type(transform.precision, array.type.complex),
                              false, transform.input);
  const ElementType type = transformed_type(asked, !inverse || !request.real, transform);
  // The library refuses an absurd length before a window of it is made.
  Transform point = point_of(transform);
  point.stft.value().normalize = false;
  Shape shape = operands(point).output.shape;
  const std::vector<WindowKind>& windows = asked.request.windows;
  transform.windows = windows_of(point, windows.empty() ? std::vector{WindowKind::hann} : windows);
  operands(point_of(transform));  // Throws if the whole signal cannot be recovered.
  std::copy(signal.begin(), signal.end() - 1, shape.begin());
  return {problem, input, std::nullopt, {type, shape}};
}

}  // namespace fftsmith::tools
