// What the element types and the sizes of arrays say of a transform.

#include <algorithm>
#include <utility>

#include "fftsmith/host.hpp"
#include "generator/model/fail.hpp"

namespace fftsmith::detail {
namespace {

const char* name_of(bool is_complex) { return is_complex ? "complex" : "real"; }

/// The kind `complex` is the default, and so contradicts nothing.
Kind kind_of(const Transform& transform, ElementTypes types) {
  const Kind given = transform.kind;
  if (transform.quantity != Quantity::value && std::exchange(types.complex_output, true))
    fail(ErrorCode::invalid_transform,
         "magnitudes, powers and decibels are real, but the output is complex");
  if (types.complex_input || types.complex_output) {
    const Kind kind = !types.complex_input    ? Kind::real_to_complex
                      : !types.complex_output ? Kind::complex_to_real
                                              : Kind::complex;
    if (given == Kind::complex || given == kind) return kind;
  } else if (given == Kind::complex) {
    if (transform.filter || transform.axes == Axes::none() || !transform.axis_kinds.empty())
      return Kind::real;
    fail(ErrorCode::invalid_transform,
         "both arrays are real, so the transform needs the kind of a DCT or DST, a filter or a "
         "quantity; the FFT of real values is complex");
  } else if (given != Kind::real_to_complex && given != Kind::complex_to_real) {
    return given;
  }
  fail(ErrorCode::invalid_transform, "the transform's kind does not take a {} input to a {} output",
       name_of(types.complex_input), name_of(types.complex_output));
}

}  // namespace

Transform typed(Transform transform, ElementTypes types) {
  const bool is_single = types.precision == Precision::float32;
  if (is_single && transform.precision != Precision::float32)
    fail(ErrorCode::invalid_transform,
         "the transform has double precision, but the arrays hold floats");
  const auto check_type = [is_single](const char* side, const Layout& layout) {
    if (!layout.type || layout.type == (is_single ? Scalar::float32 : Scalar::float64)) return;
    fail(ErrorCode::invalid_transform,
         "the {} holds {}, but its layout has another type; use an untyped plan for that", side,
         is_single ? "floats" : "doubles");
  };
  check_type("input", transform.input);
  check_type("output", transform.output);
  if (transform.filter) check_type("filter", transform.filter->layout);
  transform.precision = types.precision;
  transform.kind = kind_of(transform, types);
  return transform;
}

Transform typed(Transform transform, ElementTypes types, const HostArrays& arrays) {
  transform = typed(std::move(transform), types);
  const std::size_t real_bytes = types.precision == Precision::float32 ? 4 : 8;
  const std::size_t input_bytes = types.complex_input ? 2 * real_bytes : real_bytes;
  if (transform.shape.empty()) {
    const bool by_output =
        transform.kind == Kind::complex_to_real || (transform.stft && transform.stft->inverse);
    const std::size_t output_bytes = types.complex_output ? 2 * real_bytes : real_bytes;
    const std::size_t size =
        by_output ? arrays.output.size() / output_bytes : arrays.input.size() / input_bytes;
    const std::size_t lines = std::max<std::size_t>(transform.batch, 1);
    if (size == 0 || size % lines != 0) {
      fail(ErrorCode::invalid_buffer, "the {} holds {} values, which make no batch of {}",
           by_output ? "output" : "input", size, lines);
    }
    transform.shape = {size / lines};
  }
  if (transform.filter && transform.filter->shape.empty() &&
      transform.filter->mode != ConvolutionMode::spectral)
    transform.filter->shape = {arrays.filter.size() / input_bytes};
  if (arrays.input.data() == arrays.output.data()) transform.placement = Placement::in_place;
  return transform;
}

}  // namespace fftsmith::detail
