// The library's answer on shapes and layouts, which the tools rely on.

#include "fftsmith/operands.hpp"

#include "fftsmith/error.hpp"
#include "fftsmith/outline.hpp"
#include "tests/support/catch.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/random_problem.hpp"

namespace fftsmith {
namespace {

using Sizes = std::vector<std::size_t>;
using Strides = std::vector<std::ptrdiff_t>;

void check_equal(const Operand& operand, const verify::Side& side) {
  CHECK(operand.shape == Sizes(side.lengths.begin() + 1, side.lengths.end()));
  CHECK(operand.strides == Strides(side.strides.begin() + 1, side.strides.end()));
  CHECK(operand.batch_stride == side.strides.front());
  CHECK(operand.type == side.type);
  CHECK(operand.complex == side.complex);
  CHECK(operand.planar == side.planar);
  CHECK(operand.element_bytes == side.element_bytes());
}

bool has_plan(const Transform& transform, Direction direction) try {
  outline(transform, {.only_direction = direction, .profile = "cpu"});
  return true;
} catch (const Error&) {
  return false;
}

TEST_CASE("operands: a real transform in place has padded rows") {
  const Operands sides = operands({.shape = {4, 6},
                                   .batch = 2,
                                   .kind = Kind::real_to_complex,
                                   .placement = Placement::in_place});
  CHECK(sides.input.strides == Strides{8, 1});
  CHECK(sides.input.bytes == 62 * sizeof(float));
  CHECK(sides.output.shape == Sizes{4, 4});
  CHECK(sides.output.bytes == 64 * sizeof(float));
  CHECK_FALSE(sides.filter);
}

TEST_CASE("operands: the oracle and the outline agree with them") {
  using enum verify::Feature;
  const verify::ProblemSpace space{
      .kinds = {Kind::complex, Kind::real_to_complex, Kind::complex_to_real, Kind::dct2},
      .features = {plain, types, padding, convolution, conversion},
      .max_length = 12,
      .max_elements = 100};
  for (std::uint64_t index = 0; index < 200; ++index) {
    CAPTURE(index);
    const Transform transform = verify::random_problem(space, 1, index).transform;
    const Operands sides = operands(transform);
    check_equal(sides.input, verify::input_side(transform));
    check_equal(sides.output, verify::output_side(transform));
    REQUIRE(sides.filter.has_value() == transform.filter.has_value());
    if (sides.filter) check_equal(*sides.filter, verify::filter_side(transform));

    const Outline planned = outline(transform, {.profile = "cpu"});
    const bool in_place = transform.placement == Placement::in_place;
    CHECK(planned.input_bytes == std::max(sides.input.bytes, in_place ? sides.output.bytes : 0));
    CHECK(planned.output_bytes == std::max(sides.output.bytes, in_place ? sides.input.bytes : 0));
    std::vector directions{Direction::forward, Direction::inverse};
    std::erase_if(directions, [&](Direction each) { return !has_plan(transform, each); });
    CHECK(sides.directions == directions);
  }
}

TEST_CASE("operands: an invalid transform is refused with its cause") {
  CHECK_THROWS_WITH(operands({.shape = {8}, .axes = {1}}), ContainsSubstring("no axis 1"));
}

}  // namespace
}  // namespace fftsmith
