#include "tools/bench/problem.hpp"

#include <algorithm>
#include <stdexcept>

#include "tools/bench/geometry.hpp"

namespace fftsmith::bench {

std::size_t Problem::buffer_bytes() const {
  const Geometry geometry(transform);
  return std::max(geometry.input.bytes + input_offset * geometry.input.element_bytes,
                  geometry.output.bytes + output_offset * geometry.output.element_bytes);
}

void check_measurable(const Transform& transform) {
  if (!is_plain(transform) && transform.placement == Placement::in_place) {
    throw std::invalid_argument("conversions, padding and filters are timed out of place only");
  }
  if (transform.filter && !is_plain(transform.filter->layout, transform.precision)) {
    throw std::invalid_argument("filters are timed packed and in the transform's precision only");
  }
  Layout output = transform.output;
  output.shape.clear();
  if (!is_conversion(transform) && !is_plain(output, transform.precision)) {
    throw std::invalid_argument(
        "only a conversion is timed with an output type, scale or bias, since the accuracy bound "
        "does not hold for them");
  }
}

}  // namespace fftsmith::bench
