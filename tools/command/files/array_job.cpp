#include "tools/command/files/array_job.hpp"

#include <fmt/format.h>

#include <algorithm>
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
  const std::size_t given = asked.lengths.size();
  AxisList axes = axes_or_last(asked.request, rank, given == 0 ? rank : given);
  if (given != 0 && given != axes.size()) {
    refuse("--shape needs a length for each of the {} transformed axes, not {}", axes.size(),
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

/// The library is asked about one point of the looped axes, since those may be empty.
Shape result_shape(const Transform& transform) {
  if (is_conversion(transform)) return transform.shape;
  Transform point{.shape = transform.shape, .axes = transform.axes, .kind = transform.kind};
  if (transform.filter) point.filter = {transform.filter->shape, transform.filter->mode};
  for (std::size_t axis = 0; axis < point.shape.size(); ++axis) {
    if (is_transformed(transform, axis)) continue;
    point.shape[axis] = 1;
    if (point.filter) point.filter->shape[axis] = 1;
  }
  const Shape lengths = operands(point).output.shape;
  Shape shape = transform.shape;
  for (const std::size_t axis : axes_of(transform)) shape[axis] = lengths[axis];
  return shape;
}

/// Sets the transform's lengths, which start as the array's, and returns those of its result.
Shape settle_lengths(const ArrayRequest& asked, Transform& transform) {
  const AxisList axes = axes_of(transform);
  Shape& shape = transform.shape;
  if (!asked.lengths.empty()) {
    transform.input.shape = shape;
    for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = asked.lengths[i];
    checked_product(shape, 2 * sizeof(double));  // Throws for a size in bytes that overflows.
  } else if (transform.kind == Kind::complex_to_real) {
    shape[axes.back()] = real_length(shape[axes.back()], asked.real_length);
  }
  return result_shape(transform);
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

Problem base_problem(const ArrayRequest& asked, const ArrayLayout& array, AxisList axes,
                     Precision usual) {
  Problem problem = asked.request.for_shape(array.shape);
  Transform& transform = problem.transform;
  check_bias("input", transform.input, array.type.part);
  transform.axes = std::move(axes);
  transform.batch = 1;  // A batch is one more looped axis.
  transform.precision = asked.request.precision.value_or(usual);
  return problem;
}

}  // namespace

ArrayJob transform_job(const ArrayRequest& asked, const ArrayLayout& array) {
  Problem problem =
      base_problem(asked, array, transformed_axes(asked, array.shape), array.type.part.precision());
  Transform& transform = problem.transform;
  const Kind kind = transform.kind;
  if (kind == Kind::real_to_complex && array.type.complex) {
    refuse("--real needs real data, not {}; to invert a half spectrum add --inverse",
           array.type.name());
  }
  // As in SciPy, a DCT or DST transforms real and imaginary parts apart.
  const bool complex_in =
      array.type.complex || kind == Kind::complex || kind == Kind::complex_to_real;
  const bool complex_out =
      kind == Kind::real_to_complex || (complex_in && kind != Kind::complex_to_real);
  const Staging input = stage_for_fft(array.type, complex_in, transform, transform.input);
  const ArrayLayout output{
      result_type(asked, element_type(transform.precision, complex_out), transform.output),
      settle_lengths(asked, transform)};
  return {problem, input, std::nullopt, output};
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
  // To convolve with one value is to loop, which costs less and lets the axis be cut.
  const std::size_t last = axes.back();
  std::erase_if(axes, [&](std::size_t axis) { return taps[axis] == 1; });
  if (axes.empty()) axes.push_back(last);

  Problem problem = base_problem(
      asked, signal, axes, std::max(signal.type.part.precision(), filter.type.part.precision()));
  Transform& transform = problem.transform;
  const bool complex = signal.type.complex || filter.type.complex;
  transform.kind = complex ? Kind::complex : Kind::real;
  Filter& applied = transform.filter.emplace(asked.request.filter);
  applied.shape = taps;
  const Staging input = stage_for_fft(signal.type, complex, transform, transform.input);
  const Staging staged = stage_for_fft(filter.type, complex, transform, applied.layout);
  const ArrayLayout output{
      result_type(asked, element_type(transform.precision, complex), transform.output),
      broadcast(transform, taps)};
  return {problem, input, staged, output};
}

}  // namespace fftsmith::tools
