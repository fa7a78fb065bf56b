// What a description means, and what is said of a wrong one.

#include <limits>
#include <set>

#include "generator/model/geometry.hpp"
#include "generator/model/profile.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

using Ints = std::vector<Int>;
using Sizes = std::vector<std::size_t>;

void expect_invalid(const Transform& transform, const std::string& words) {
  expect_error([&] { validate(transform); }, ErrorCode::invalid_transform, words);
}

void expect_refused(const Options& options, const std::string& words) {
  expect_error([&] { outline({.shape = {8}}, options); }, ErrorCode::invalid_argument, words);
}

/// By visiting every element of a batch of matrices.
bool has_repeats(const Ints& lengths, const Ints& strides) {
  std::set<Int> seen;
  for (Int i = 0; i < product(lengths); ++i) {
    seen.insert(i % lengths[0] * strides[0] + i / lengths[0] % lengths[1] * strides[1] +
                i / lengths[0] / lengths[1] * strides[2]);
  }
  return std::ssize(seen) < product(lengths);
}

bool is_valid(const Transform& transform) {
  try {
    validate(transform);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

TEST_CASE("A wrong shape is refused by name") {
  expect_invalid({}, "the shape has 0 axes");
  expect_invalid({.shape = Sizes(33, 1)}, "it needs 1 to 32");
  expect_invalid({.shape = {4, 0}}, "4x0 has a length of 0");
  expect_invalid({.shape = {4}, .batch = 0}, "the batch is 0");
  expect_invalid({.shape = {std::size_t{1} << 44}, .batch = 2}, "more than the limit");
  expect_invalid({.shape = {std::size_t{1} << 32, std::size_t{1} << 32}}, "more than the limit");
  expect_invalid({.shape = {std::numeric_limits<std::size_t>::max()}}, "more than the limit");
  CHECK(is_valid({.shape = Sizes(32, 2)}));
  CHECK(is_valid({.shape = {std::size_t{1} << 44}}));
}

TEST_CASE("Wrong axes are refused by name") {
  expect_invalid({.shape = {4, 4}, .axes = {2}}, "there is no axis 2");
  expect_invalid({.shape = {4, 4}, .axes = {1, 1}}, "axis 1 is named twice");
  expect_invalid({.shape = {4}, .axes = Axes::none(), .kind = Kind::dct2}, "at least one axis");
  expect_invalid({.shape = {4, 1}, .kind = Kind::dct1}, "at least 2, but axis 1 has 1");
}

TEST_CASE("A wrong layout is refused by name") {
  constexpr std::ptrdiff_t lowest = std::numeric_limits<std::ptrdiff_t>::min();
  expect_invalid({.shape = {4, 4}, .input = {.strides = {1}}}, "axes: 2, not 1");
  expect_invalid({.shape = {4}, .input = {.strides = {lowest}}}, "reaches past the limit");
  expect_invalid({.shape = {4}, .batch = 2, .output = {.batch_stride = Int{1} << 62}},
                 "reaches past the limit");
  expect_invalid({.shape = {4}, .output = {.strides = {0}}}, "output elements overlap");
  expect_invalid({.shape = {4}, .kind = Kind::real_to_complex, .input = {.planar = true}},
                 "the input is real");
  expect_invalid({.shape = {4}, .placement = in_place, .output = {.planar = true}},
                 "both sides must be planar or neither");
}

TEST_CASE("Wrong scales and callbacks are refused by name") {
  expect_invalid({.shape = {4}, .inverse_scale = std::numeric_limits<double>::infinity()},
                 "must be finite");
  for (const char* name : {"", "2nd", "f(); g", "a b"}) {
    expect_invalid({.shape = {4}, .store_callback = Callback{name}}, "is not an identifier");
  }
  expect_invalid({.shape = {4}, .load_callback = Callback{"f", "", ~std::size_t{0}}},
                 "bytes of local memory");
}

TEST_CASE("Wrong options are refused by name") {
  expect_refused({.profile = "vax"}, "no device profile \"vax\"; choose one of");
  expect_refused({.profile = "gpu", .split_threshold = 1}, "the split threshold is 1");
  expect_refused({.profile = "gpu", .max_local_bytes = 0}, "the local memory limit is 0");
  expect_refused({.profile = "gpu", .max_group_size = 0}, "the work-group limit is 0");
  expect_error(
      [] {
        outline({.shape = {8}, .kind = Kind::real_to_complex},
                {.only_direction = Direction::inverse, .profile = "gpu"});
      },
      ErrorCode::invalid_argument, "forward only");
  expect_error(
      [] { outline({.shape = {8}, .precision = Precision::float64}, {.profile = "apple"}); },
      ErrorCode::no_double, "use single precision");
}

TEST_CASE("A number that is no enumerator is refused") {
  expect_invalid({.shape = {8}, .kind = Kind{99}}, "99 is not a value of Kind");
  expect_invalid({.shape = {8}, .precision = Precision{-1}}, "Precision");
  expect_invalid({.shape = {8}, .placement = Placement{2}}, "Placement");
  expect_invalid({.shape = {8}, .norm = Norm{4}}, "Norm");
  expect_invalid({.shape = {8}, .input = {.type = Scalar{13}}}, "Scalar");
  expect_invalid({.shape = {8}, .filter = Filter{{2}, ConvolutionMode{5}}}, "ConvolutionMode");
  expect_refused({.schedule = Schedule{3}, .profile = "gpu"}, "Schedule");
  expect_refused({.only_direction = Direction{2}, .profile = "gpu"}, "Direction");
  expect_refused({.profile = "gpu", .effort = Effort{4}}, "Effort");
}

TEST_CASE("Scales whose product the precision cannot hold are refused") {
  const Transform transform =
      GENERATE(Transform{.shape = {16}, .forward_scale = 100, .output = {.scale = 1e-37}},
               Transform{.shape = {4096}, .output = {.scale = 1e37}},
               Transform{.shape = {4},
                         .axes = Axes::none(),
                         .input = {.scale = 1e30},
                         .output = {.scale = 1e-30}});
  expect_error([&] { outline(transform, {.profile = "gpu"}); }, ErrorCode::invalid_transform,
               "beyond this precision's range");
}

TEST_CASE("In place, an output without strides has the input's, whatever else it sets") {
  const Layout input{.strides = {16, 1}, .batch_stride = 200, .planar = true};
  const auto strides_with = [&](const Layout& output) {
    return validate({.shape = {8, 8},
                     .batch = 2,
                     .placement = in_place,
                     .input = input,
                     .output = output})
        .output.strides;
  };
  CHECK(strides_with({}) == Ints{200, 16, 1});
  CHECK(strides_with({.planar = true}) == Ints{200, 16, 1});
  CHECK(strides_with({.batch_stride = 300}) == Ints{300, 16, 1});
}

TEST_CASE("Neither options nor a named profile raise a device's limits") {
  const DeviceProfile device{.has_double = false, .max_group_size = 64, .local_bytes = 4096};
  const DeviceProfile profile =
      apply_options(device, {.profile = "hopper", .max_local_bytes = ~std::size_t{0}});
  CHECK_FALSE(profile.has_double);
  CHECK(profile.max_group_size == 64);
  CHECK(profile.local_bytes == 4096);
}

TEST_CASE("An output is refused exactly when two of its elements coincide") {
  for (Int batch = -9; batch <= 9; ++batch) {
    for (Int row = -9; row <= 9; ++row) {
      for (Int column = -9; column <= 9; ++column) {
        CAPTURE(batch, row, column);
        REQUIRE(is_valid({.shape = {3, 4}, .batch = 2, .output = {{row, column}, batch}}) !=
                has_repeats({2, 3, 4}, {batch, row, column}));
      }
    }
  }
}

TEST_CASE("An input may repeat, and is then never overwritten") {
  Transform frames{.shape = {8}, .batch = 3, .may_overwrite_input = true};
  CHECK(validate(frames).may_overwrite_input);
  frames.input.batch_stride = GENERATE(0, 4);
  CHECK_FALSE(validate(frames).may_overwrite_input);
}

TEST_CASE("A length of 1 may have any stride") {
  const Int stride = GENERATE(Int{0}, Int{1} << 50, std::numeric_limits<Int>::min());
  CHECK(is_valid({.shape = {1, 8}, .output = {.strides = {stride, 1}, .batch_stride = stride}}));
}

TEST_CASE("Two arrays of one layout overlap exactly when they share an element") {
  const Array rows = validate({.shape = {4}, .batch = 3, .output = {.batch_stride = 10}}).output;
  for (Int shift = -30; shift <= 30; ++shift) {
    CAPTURE(shift);
    CHECK(may_overlap(rows, rows, shift * rows.element_bytes) ==
          has_repeats({2, 3, 4}, {shift, 10, 1}));
  }
}

TEST_CASE("Default strides are packed, and padded for reals in place") {
  Transform real{.shape = {5, 7}, .batch = 2, .kind = Kind::real_to_complex};
  CHECK(validate(real).input.strides == Ints{35, 7, 1});
  CHECK(validate(real).output.strides == Ints{20, 4, 1});
  real.placement = in_place;
  CHECK(validate(real).input.strides == Ints{40, 8, 1});
  real.placement = Placement::out_of_place;
  real.axes = {1, 0};
  CHECK(validate(real).output.lengths == Ints{2, 3, 7});

  const Geometry strided =
      validate({.shape = {5, 7}, .placement = in_place, .input = {.strides = {2, -10}}});
  CHECK(strided.input.strides == Ints{70, 2, -10});
  CHECK(strided.output.strides == strided.input.strides);
  CHECK(strided.input.lowest == -60);
  CHECK(strided.input.highest == 8);
}

}  // namespace fftsmith::test
