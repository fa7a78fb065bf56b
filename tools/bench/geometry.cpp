#include "tools/bench/geometry.hpp"

#include <stdexcept>

#include "tools/verify/geometry.hpp"

namespace fftsmith::bench {
namespace {

Side packed(const Transform& transform, const Layout& layout, const tools::Shape& usual,
            bool complex) {
  const tools::Shape& shape = layout.shape.empty() ? usual : layout.shape;
  const bool padded = !complex && verify::is_half_complex(transform.kind) &&
                      transform.placement == Placement::in_place;
  Side side{.shape = shape, .strides = shape, .distance = 1, .complex = complex};
  side.pitch = padded ? tools::checked_product({shape.back() / 2 + 1}, 2) : shape.back();
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    side.strides[axis] = side.distance;
    const std::size_t extent = axis + 1 == shape.size() ? side.pitch : shape[axis];
    side.distance = tools::checked_product({extent}, side.distance);
  }
  const std::size_t scalar_bytes =
      verify::scalar_bytes(layout.type.value_or(verify::scalar_of(transform.precision)));
  side.element_bytes = scalar_bytes * (complex && !layout.planar ? 2 : 1);
  side.member_bytes = tools::checked_product({side.distance}, scalar_bytes * (complex ? 2 : 1));
  side.bytes = tools::checked_product({transform.batch}, side.member_bytes);
  return side;
}

}  // namespace

Geometry::Geometry(const Transform& transform) : axes(verify::axes_of(transform)) {
  for (const std::size_t axis : axes) lengths.push_back(transform.shape[axis]);
  const Kind kind = transform.kind;
  if (verify::is_half_complex(kind) && transform.placement == Placement::in_place &&
      axes.back() + 1 != transform.shape.size()) {
    throw std::invalid_argument("in place, the axes of a real transform must end with the last");
  }
  input = packed(transform, transform.input, verify::lengths_read(transform),
                 kind == Kind::complex || kind == Kind::complex_to_real);
  output = packed(transform, transform.output, verify::lengths_written(transform),
                  kind == Kind::complex || kind == Kind::real_to_complex);
}

}  // namespace fftsmith::bench
