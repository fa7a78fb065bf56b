#include "tools/bench/geometry.hpp"

#include <stdexcept>

#include "tools/verify/geometry.hpp"

namespace fftsmith::bench {
namespace {

Side packed(const Transform& transform, const tools::Shape& shape, bool complex) {
  const bool padded = !complex && verify::is_half_complex(transform.kind) &&
                      transform.placement == Placement::in_place;
  Side side{.shape = shape, .strides = shape, .distance = 1, .complex = complex};
  side.pitch = padded ? tools::checked_product({shape.back() / 2 + 1}, 2) : shape.back();
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    side.strides[axis] = side.distance;
    const std::size_t extent = axis + 1 == shape.size() ? side.pitch : shape[axis];
    side.distance = tools::checked_product({extent}, side.distance);
  }
  const std::size_t element_bytes = verify::scalar_bytes(transform.precision) * (complex ? 2 : 1);
  side.member_bytes = tools::checked_product({side.distance}, element_bytes);
  side.bytes = tools::checked_product({transform.batch}, side.member_bytes);
  return side;
}

}  // namespace

Geometry::Geometry(const Transform& transform) : axes(verify::axes_of(transform)) {
  for (const std::size_t axis : axes) lengths.push_back(transform.shape[axis]);
  input = output = packed(transform, transform.shape, transform.kind == Kind::complex);
  if (!verify::is_half_complex(transform.kind)) return;

  if (transform.placement == Placement::in_place && axes.back() + 1 != transform.shape.size()) {
    throw std::invalid_argument("in place, the axes of a real transform must end with the last");
  }
  tools::Shape halved = transform.shape;
  halved[axes.back()] = lengths.back() / 2 + 1;
  (transform.kind == Kind::real_to_complex ? output : input) = packed(transform, halved, true);
}

}  // namespace fftsmith::bench
