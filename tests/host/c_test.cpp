#include <array>
#include <cstdint>
#include <memory>

#include "fftsmith/host.h"
#include "tests/host/lines.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

using Floats = std::vector<float>;

/// Of a batch of 3 lines of 4, after `describe`.
std::shared_ptr<fftsmith_host_plan> plan_of(const auto& describe) {
  const std::size_t length = 4;
  fftsmith_transform* transform = nullptr;
  REQUIRE(fftsmith_transform_create(1, &length, &transform) == FFTSMITH_SUCCESS);
  fftsmith_transform_set_batch(transform, 3);
  describe(transform);
  fftsmith_host_plan* plan = nullptr;
  CHECK(fftsmith_host_plan_create(transform, nullptr, nullptr, 0, &plan) == FFTSMITH_SUCCESS);
  fftsmith_transform_destroy(transform);
  return {plan, fftsmith_host_plan_destroy};
}

template <class Real>
void check_lines(auto c2c, auto r2c, auto c2r) {
  using Values = std::vector<std::complex<Real>>;
  const std::vector<Real> rows{1, 2, 3, 4, 4, 2, 1, 0};
  Values half(6);
  REQUIRE(r2c(nullptr, 2, 8, rows.data(), 6, half.data()) == FFTSMITH_SUCCESS);
  CHECK(are_close(half, Values{10, {-2, 2}, -2, 7, {3, -2}, 3}));
  std::vector<Real> back(8);
  REQUIRE(c2r(nullptr, 2, 6, half.data(), 8, back.data()) == FFTSMITH_SUCCESS);
  CHECK(are_close(back, rows));
  Values line{0, 4, 0, 0};
  REQUIRE(c2c(nullptr, FFTSMITH_INVERSE, 1, 4, line.data(), 4, line.data()) == FFTSMITH_SUCCESS);
  CHECK(are_close(line, Values{1, {0, 1}, -1, {0, -1}}));
}

template <class Real>
void check_dct(auto r2r, fftsmith_precision precision) {
  const auto plan = plan_of([precision](fftsmith_transform* transform) {
    fftsmith_transform_set_kind(transform, FFTSMITH_DCT2);
    fftsmith_transform_set_precision(transform, precision);
  });
  const std::vector<Real> rows{1, 1, 1, 1, 2, 2, 2, 2};
  std::vector<Real> cosines(8);
  REQUIRE(r2r(plan.get(), FFTSMITH_FORWARD, 2, 8, rows.data(), 8, cosines.data()) ==
          FFTSMITH_SUCCESS);
  CHECK(are_close(cosines, std::vector<Real>{8, 0, 0, 0, 16, 0, 0, 0}));
}

}  // namespace

TEST_CASE("C transforms host lines in one call") {
  check_lines<float>(fftsmith_host_c2c_float, fftsmith_host_r2c_float, fftsmith_host_c2r_float);
  check_lines<double>(fftsmith_host_c2c_double, fftsmith_host_r2c_double, fftsmith_host_c2r_double);
}

TEST_CASE("a host plan in C takes a smaller batch") {
  check_dct<float>(fftsmith_host_r2r_float, FFTSMITH_PRECISION_SINGLE);
  check_dct<double>(fftsmith_host_r2r_double, FFTSMITH_PRECISION_DOUBLE);
}

TEST_CASE("a host plan in C convolves integers") {
  const auto plan = plan_of([](fftsmith_transform* transform) {
    const std::size_t taps = 2;
    fftsmith_transform_set_kind(transform, FFTSMITH_REAL);
    fftsmith_transform_set_storage(transform, FFTSMITH_INPUT, FFTSMITH_SCALAR_INT16, 1, 0);
    fftsmith_transform_set_filter(transform, 1, &taps, FFTSMITH_MODE_VALID, false);
  });
  const std::array<std::int16_t, 4> samples{1, 4, 9, 16};
  const Floats filter{1, -1};
  Floats steps(3);
  REQUIRE(fftsmith_host_run(plan.get(), FFTSMITH_FORWARD, 1, 8, samples.data(), 8, filter.data(),
                            12, steps.data()) == FFTSMITH_SUCCESS);
  CHECK(are_close(steps, Floats{3, 5, 7}));
  CHECK(fftsmith_host_run(plan.get(), FFTSMITH_FORWARD, 1, 7, samples.data(), 8, filter.data(), 12,
                          steps.data()) == FFTSMITH_INVALID_BUFFER);
  CHECK_THAT(fftsmith_last_error(), ContainsSubstring("holds 7 bytes, but needs 4 values of 2"));
}

TEST_CASE("C refuses wrong host arrays and writes nothing") {
  const auto plan = plan_of([](fftsmith_transform*) {});
  const Floats reals(4);
  Lines output(3, 7);
  std::vector<std::complex<double>> doubles(4);
  CHECK(fftsmith_host_r2c_float(nullptr, 1, 4, reals.data(), 2, output.data()) ==
        FFTSMITH_INVALID_BUFFER);
  CHECK_THAT(fftsmith_last_error(), ContainsSubstring("holds 2 values, but an array of 3"));
  CHECK(fftsmith_host_r2c_float(nullptr, 1, 4, nullptr, 3, output.data()) ==
        FFTSMITH_INVALID_ARGUMENT);
  CHECK(fftsmith_host_r2c_float(nullptr, 1, SIZE_MAX / 4 + 5, reals.data(), 3, output.data()) ==
        FFTSMITH_INVALID_ARGUMENT);
  CHECK(fftsmith_host_r2c_float(plan.get(), 1, 4, reals.data(), 3, output.data()) ==
        FFTSMITH_INVALID_TRANSFORM);
  CHECK(fftsmith_host_c2c_double(plan.get(), FFTSMITH_FORWARD, 1, 4, doubles.data(), 4,
                                 doubles.data()) == FFTSMITH_INVALID_TRANSFORM);
  CHECK(fftsmith_host_run(nullptr, FFTSMITH_FORWARD, 0, 0, nullptr, 0, nullptr, 0, nullptr) ==
        FFTSMITH_INVALID_ARGUMENT);
  CHECK(output == Lines(3, 7));
}

}  // namespace fftsmith::test
