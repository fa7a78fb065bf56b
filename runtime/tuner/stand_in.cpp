#include "runtime/tuner/stand_in.hpp"

#include <cmath>

#include "generator/emit/casts.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

/// A callback that only loads or stores, and leaves the kernel as much local memory as `callback`.
Callback plain_callback(const Callback& callback, const Array& array, bool stores) {
  const bool planar = array.format == Format::planar;
  const std::string type = memory_type(array.type, array.format == Format::interleaved ? 2 : 1);
  const std::string result = stores ? "void" : planar ? type + "2" : type;
  const std::string first = fmt::format("((__global {}*)first)[index]", type);
  const std::string second = fmt::format("((__global {}*)second)[index]", type);

  std::string parameters = fmt::format("__global void* first, {}long index, __global void* data",
                                       planar ? "__global void* second, " : "");
  if (stores) parameters += fmt::format(", {} x", type);
  if (stores && planar) parameters += fmt::format(", {} y", type);
  if (callback.local_bytes > 0) parameters += ", __local void* unused";
  std::string body = stores ? first + " = x" : "return " + first;
  if (planar) {
    body = stores ? fmt::format("{}, {} = y", body, second)
                  : fmt::format("return ({})({}, {})", result, first, second);
  }
  const char* const name = stores ? "plain_store" : "plain_load";
  return {name, fmt::format("{} {}({}) {{ {}; }}", result, name, parameters, body),
          callback.local_bytes};
}

/// Takes random bits of an integer type for values between -1 and 1.
void scale_for_noise(Layout& layout, Scalar type) {
  const double half_range = std::ldexp(1.0, static_cast<int>(8 * scalar_bytes(type) - 1));
  layout.scale = is_integer(type) ? 1 / half_range : 1;
  layout.bias = is_unsigned(type) ? half_range : 0;
}

}  // namespace

Transform stand_in(Transform transform, const Geometry& geometry) {
  if (auto& load = transform.load_callback) load = plain_callback(*load, geometry.input, false);
  if (auto& store = transform.store_callback) store = plain_callback(*store, geometry.output, true);
  const auto pass_on = [&](std::optional<Callback>& callback, const char* name, Format format) {
    const std::string type =
        memory_type(scalar_of(transform.precision), format == Format::real ? 1 : 2);
    if (callback)
      callback = {name,
                  fmt::format("{0} {1}({0} v, fftsmith_place at) {{ return v; }}", type, name)};
  };
  pass_on(transform.on_load, "loaded", geometry.input.format);
  pass_on(transform.on_store, "stored", geometry.output.format);
  pass_on(transform.on_spectrum, "unfiltered", Format::interleaved);
  transform.forward_scale = transform.inverse_scale = 1;
  // A logarithm would magnify the rounding errors of small values, by which candidates may differ.
  if (transform.quantity == Quantity::decibels) transform.quantity = Quantity::magnitude;
  scale_for_noise(transform.input, geometry.input.type);
  scale_for_noise(transform.output, geometry.output.type);
  if (transform.filter && geometry.filter)
    scale_for_noise(transform.filter->layout, geometry.filter->type);
  if (transform.output.type && !is_convolution(transform)) transform.norm = Norm::ortho;
  return transform;
}

}  // namespace fftsmith
