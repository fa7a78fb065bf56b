#include "fftsmith/operands.hpp"

#include "generator/model/geometry.hpp"

namespace fftsmith {
namespace {

Operand operand_of(const Geometry& geometry, const Array& array) {
  return {.shape = geometry.for_users<std::size_t>(array, &Array::shape),
          .strides = geometry.for_users<std::ptrdiff_t>(array, &Array::strides),
          .batch_stride = array.strides.front(),
          .type = array.type,
          .complex = array.format != Format::real,
          .planar = array.format == Format::planar,
          .element_bytes = as_size(array.element_bytes),
          .bytes = as_size(array.end_byte())};
}

}  // namespace

Operands operands(const Transform& transform) {
  const Geometry geometry = validate(transform);
  Operands result{operand_of(geometry, geometry.input), operand_of(geometry, geometry.output)};
  if (geometry.filter) result.filter = operand_of(geometry, *geometry.filter);
  result.directions = directions_of(transform);
  return result;
}

}  // namespace fftsmith
