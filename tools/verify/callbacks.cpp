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

/// Callbacks of the form `memory`. In the first text {0} is an element, and in the second a scalar.
struct Access {
  const char* name;
  const char* whole;
  const char* planar;

  [[nodiscard]] Callback of(const Side& side, Precision precision) const {
    const std::string type = scalar_name(precision) + (side.width() == 2 ? "2" : "");
    return {name, fmt::format(fmt::runtime(side.planar ? planar : whole), type)};
  }
};

constexpr Access loading{
    "get",
    "{0} get(__global void* in, ulong i, __global void* data) {{\n"
    "  return ((__global {0}*)in)[i];\n}}",
    "{0}2 get(__global void* re, __global void* im, ulong i, __global void* data) {{\n"
    "  return ({0}2)(((__global {0}*)re)[i], ((__global {0}*)im)[i]);\n}}"};
constexpr Access storing{
    "put",
    "void put(__global void* out, ulong i, __global void* data, {0} v) {{\n"
    "  ((__global {0}*)out)[i] = v;\n}}",
    "void put(__global void* re, __global void* im, ulong i, __global void* data, {0} x, {0} y) "
    "{{\n  ((__global {0}*)re)[i] = x;\n  ((__global {0}*)im)[i] = y;\n}}"};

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
    if (!is_converted(input, precision)) transform.load_callback = loading.of(input, precision);
    if (!is_converted(output, precision)) transform.store_callback = storing.of(output, precision);
  } else if (problem.callbacks == tools::CallbackForm::place) {
    transform.on_load = negating("before", input, precision);
    if (transform.quantity == Quantity::value)
      transform.on_store = negating("after", output, precision);
  }
  return transform;
}

}  // namespace fftsmith::verify
