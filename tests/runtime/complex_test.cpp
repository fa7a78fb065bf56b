#include <numbers>

#include "tests/runtime/fixture.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::test {

TEST_CASE("Smooth lengths take one kernel") {
  const Options options = each_schedule();
  const Transform transform =
      GENERATE(Transform{.shape = {1024}, .batch = 9},
               Transform{.shape = {1001}, .batch = 3, .precision = float64, .norm = Norm::ortho});
  CHECK(expect_right({transform, options}).outline().steps.size() == 1);
}

TEST_CASE("Strides may be padded, permuted, negative and planar") {
  expect_right({{.shape = {6, 10},
                 .batch = 3,
                 .norm = Norm::forward,
                 .forward_scale = 3,
                 .inverse_scale = -0.5,
                 .input = {{-2, 13}, 140, true},
                 .output = {{-31, 3}, 1}},
                each_schedule(),
                3,
                1});
}

TEST_CASE("Any subset of axes is transformed and the others are looped over") {
  expect_right({{.shape = {5, 3, 4, 2}, .axes = {2, 0}, .placement = in_place}, each_schedule()});
}

TEST_CASE("Axes of length 1 may have any stride") {
  const Options options = each_schedule();
  expect_right({{.shape = {1, 5, 1, 1, 8, 8},
                 .axes = {4, 5},
                 .input = {{0, 64, 0, 7, 8, 1}, 0},
                 .output = {{0, 64, -3, 0, 8, 1}, 0}},
                options});
  expect_right({{.shape = {1}, .batch = 5, .forward_scale = 2}, options});
  expect_right(
      {{.shape = {1, 5, 1, 1, 512, 512}, .axes = {4, 5}},
       {.schedule = options.schedule, .only_direction = forward, .profile = options.profile}});
}

TEST_CASE("A transform in the second half of a buffer touches only that half") {
  Problem problem = multi_pass_problem();
  problem.input_offset = 3 * 96;
  problem.guard = 0;
  expect_right(problem);
}

TEST_CASE("An offset of one element does not upset wide loads") {
  expect_right({{.shape = {1024}, .batch = 9}, each_schedule(), 1, 1});
}

TEST_CASE("Lengths above the threshold are split, recursively") {
  Options options = each_tiny_profile();
  options.split_threshold = 8;
  const Plan plan = expect_right({{.shape = {240}, .batch = 2}, options});
  CHECK(plan.outline().split_threshold == 8);
  CHECK(plan.outline().steps.size() >= 3);
}

TEST_CASE("Lengths up to the threshold are not split") {
  const Options options = each_schedule();
  const Precision precision = GENERATE(Precision::float32, float64);
  const auto outline_of = [&](std::size_t length) {
    return outline(device(), {.shape = {length}, .precision = precision}, options);
  };
  const std::size_t longest = std::bit_floor(outline_of(2).split_threshold);
  CHECK(outline_of(longest).steps.size() == 1);
  // A lone line that fills the lanes may be as long as all of them together.
  CHECK(outline_of((options.profile == "cpu" ? 16 : 2) * longest).steps.size() > 1);
}

TEST_CASE("Lengths on either side of a GPU's threshold are right") {
  const std::size_t length = GENERATE(4096U, 8192U);
  const Kind kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::complex_to_real);
  expect_right({{.shape = {length}, .kind = kind}, {.profile = "gpu"}});
}

TEST_CASE("Strides hold through several passes") {
  const Layout columns{{1028}, 1};
  const Plan plan = expect_right(
      {{.shape = {4096}, .batch = 1024, .precision = float64, .input = columns, .output = columns},
       {.only_direction = forward, .profile = "gpu"}});
  CHECK(plan.outline().steps.size() > 1);
}

TEST_CASE("Impulses, shifts and sums transform as they must") {
  using Signal = std::vector<std::complex<float>>;
  constexpr std::size_t length = 1024;
  const Transform transform{.shape = {length}, .batch = 9};
  const std::vector<float> parts = noise(4 * length);
  enum Member : std::size_t { impulse, a, b, sum, shifted };
  Signal input(transform.batch * length);
  input[impulse * length] = 1;
  for (std::size_t i = 0; i < length; ++i) {
    input[a * length + i] = {parts[4 * i], parts[4 * i + 1]};
    input[b * length + i] = {parts[4 * i + 2], parts[4 * i + 3]};
    input[sum * length + i] = input[a * length + i] + 2.0F * input[b * length + i];
    input[shifted * length + (i + 1) % length] = input[a * length + i];
  }
  const Signal output =
      apply<std::complex<float>>(bake({transform, each_schedule()}), forward, input);

  const auto at = [&](Member member, std::size_t bin) {
    return std::complex<double>(output[member * length + bin]);
  };
  const auto expect_spectrum = [&](Member member, const auto& formula) {
    verify::Values<double> actual(length);
    verify::Values<double> expected(length);
    for (std::size_t bin = 0; bin < length; ++bin) {
      actual[bin] = at(member, bin);
      expected[bin] = formula(bin);
    }
    // Both sides of the comparison come from the device, each with its own error.
    CHECK(verify::relative_error(actual, expected) <= 2 * verify::error_bound(transform));
  };
  expect_spectrum(impulse, [](std::size_t) { return 1.0; });
  expect_spectrum(sum, [&](std::size_t bin) { return at(a, bin) + 2.0 * at(b, bin); });
  expect_spectrum(shifted, [&](std::size_t bin) {
    return at(a, bin) * std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(bin) / length);
  });
}

TEST_CASE("Primes take one kernel while they fit") {
  const Options options = each_schedule();
  // 97 - 1 is smooth, which suits Rader's method; 167 - 1 is not.
  const std::size_t length = GENERATE(97U, 167U);
  CHECK(expect_right({{.shape = {length}, .batch = 3}, options}).outline().steps.size() == 1);
}

TEST_CASE("A length may mix small primes with a large one") {
  expect_right({{.shape = {8 * 151}, .batch = 3}, each_schedule()});
}

TEST_CASE("Primes too long for one kernel take several") {
  const Plan plan = expect_right(
      {{.shape = {107}, .batch = 2, .placement = in_place, .input = {{-2}}}, each_tiny_profile()});
  CHECK(plan.outline().steps.size() > 1);
}

TEST_CASE("Chirps stay accurate at large lengths") { expect_right({{.shape = {100'003}}}); }

TEST_CASE("Shapes that other libraries got wrong are right") {
  expect_right({GENERATE(Transform{.shape = {7623}}, Transform{.shape = {149}},
                         Transform{.shape = {17, 17}}, Transform{.shape = {25, 25, 25}},
                         Transform{.shape = {13000}, .batch = 4, .kind = Kind::real_to_complex},
                         Transform{.shape = {2988}, .kind = Kind::real_to_complex}),
                {.profile = "hopper"}});
}

}  // namespace fftsmith::test
