#include "tools/verify/callbacks.hpp"

#include <fmt/format.h>

namespace fftsmith::verify {
namespace {

std::string scalar_name(Precision precision) {
  return precision == Precision::float32 ? "float" : "double";
}

/// Such a callback would have to convert the values itself.
bool is_converted(const Side& side, Precision precision) {
  return side.type != tools::scalar_of(precision) || side.scale != 1;
}

Callback loading(const Side& side, Precision precision) {
  constexpr const char* planar =
      "{0}2 get(__global void* re, __global void* im, ulong i, __global void* data) {{\n"
      "  return ({0}2)(((__global {0}*)re)[i], ((__global {0}*)im)[i]);\n}}";
  constexpr const char* whole =
      "{0} get(__global void* in, ulong i, __global void* data) {{\n"
      "  return ((__global {0}*)in)[i];\n}}";
  const std::string scalar = scalar_name(precision);
  return {"get", side.planar ? fmt::format(planar, scalar)
                             : fmt::format(whole, scalar + (side.complex ? "2" : ""))};
}

Callback storing(const Side& side, Precision precision) {
  constexpr const char* planar =
      "void put(__global void* re, __global void* im, ulong i, __global void* data, {0} x, {0} y) "
      "{{\n  ((__global {0}*)re)[i] = x;\n  ((__global {0}*)im)[i] = y;\n}}";
  constexpr const char* whole =
      "void put(__global void* out, ulong i, __global void* data, {0} v) {{\n"
      "  ((__global {0}*)out)[i] = v;\n}}";
  const std::string scalar = scalar_name(precision);
  return {"put", side.planar ? fmt::format(planar, scalar)
                             : fmt::format(whole, scalar + (side.complex ? "2" : ""))};
}

Callback negating(const std::string& name, const Side& side, Precision precision) {
  return {name, fmt::format("{0}{1} {2}({0}{1} v, fftsmith_place at) {{\n"
                            "  uint i = at.member;\n"
                            "  for (int a = 0; a < {3}; ++a) i = i * at.length[a] + at.index[a];\n"
                            "  return i * 2654435761U >> 31 ? -v : v;\n}}",
                            scalar_name(precision), side.complex ? "2" : "", name,
                            side.lengths.size() - 1)};
}

}  // namespace

Transform with_callbacks(const Problem& problem) {
  Transform transform = problem.transform;
  const Precision precision = transform.precision;
  const Side input = input_side(transform);
  const Side output = output_side(transform);
  if (problem.callbacks == tools::CallbackForm::memory) {
    if (!is_converted(input, precision)) transform.load_callback = loading(input, precision);
    if (!is_converted(output, precision)) transform.store_callback = storing(output, precision);
  } else if (problem.callbacks == tools::CallbackForm::place) {
    transform.on_load = negating("before", input, precision);
    if (transform.quantity == Quantity::value)
      transform.on_store = negating("after", output, precision);
  }
  return transform;
}

}  // namespace fftsmith::verify
