// The judge of the other tests, itself judged by FFTW in long double.

#include "tools/verify/reference.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "tests/support/catch.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {
namespace {

using Exact = Values<long double>;

/// Far below what is asked of double precision.
constexpr double tolerance = 16 * std::numeric_limits<long double>::epsilon();

Exact random_input(const Transform& transform) {
  const Side side = input_side(transform);
  std::mt19937 engine(1);
  std::uniform_real_distribution<float> draw(-1, 1);
  Exact values(product(side.lengths));
  for (auto& value : values) value = {draw(engine), side.complex ? draw(engine) : 0};
  return values;
}

/// Kinds in the order of `Kind`, from dct1 on.
constexpr fftw_r2r_kind fftw_kinds[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                        FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};

/// Real data lies in the real parts of complex arrays, so its strides are doubled.
Exact by_fftw(const Transform& transform, Direction direction, Exact input) {
  const Side in = input_side(transform);
  const Side out = output_side(transform);
  const auto dim = [&](std::size_t axis) {
    return fftwl_iodim64{static_cast<std::ptrdiff_t>(std::max(in.lengths[axis], out.lengths[axis])),
                         in.strides[axis] * (in.complex ? 1 : 2),
                         out.strides[axis] * (out.complex ? 1 : 2)};
  };
  const std::vector<std::size_t> axes = axes_of(transform);
  std::vector<fftwl_iodim64> dims;
  std::vector<fftwl_iodim64> loops{dim(0)};
  dims.reserve(axes.size());
  for (const std::size_t axis : axes) dims.push_back(dim(axis + 1));
  for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
    if (std::ranges::count(axes, axis) == 0) loops.push_back(dim(axis + 1));
  }

  Exact output(product(out.lengths));
  auto* const from = reinterpret_cast<fftwl_complex*>(input.data());
  auto* const to = reinterpret_cast<fftwl_complex*>(output.data());
  const auto execute = [&](auto planner, auto... arguments) {
    fftwl_plan plan =
        planner(static_cast<int>(dims.size()), dims.data(), static_cast<int>(loops.size()),
                loops.data(), arguments..., FFTW_ESTIMATE);
    REQUIRE(plan != nullptr);
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
  };
  if (transform.kind == Kind::complex) {
    execute(fftwl_plan_guru64_dft, from, to, direction == Direction::forward ? -1 : 1);
  } else if (transform.kind == Kind::real_to_complex) {
    execute(fftwl_plan_guru64_dft_r2c, *from, to);
  } else if (transform.kind == Kind::complex_to_real) {
    execute(fftwl_plan_guru64_dft_c2r, from, *to);
  } else {
    const auto index = static_cast<int>(transform.kind) - static_cast<int>(Kind::dct1);
    const std::vector kinds(dims.size(), fftw_kinds[index]);
    execute(fftwl_plan_guru64_r2r, *from, *to, kinds.data());
  }
  return output;
}

void expect_as_fftw(Transform transform, Direction direction) {
  transform.norm = Norm::none;
  CAPTURE(transform.kind, transform.shape, direction);
  const Exact input = random_input(transform);
  const Exact expected = by_fftw(transform, direction, input);
  CHECK(relative_error(reference(transform, direction, input), expected) < tolerance);

  const Values<double> in_double =
      reference<double>(transform, direction, {input.begin(), input.end()});
  CHECK(relative_error<long double>({in_double.begin(), in_double.end()}, expected) < 1e-14);
}

void expect_close(const Exact& actual, const Exact& expected) {
  REQUIRE(actual.size() == expected.size());
  CHECK(relative_error(actual, expected) < tolerance);
}

Direction first_direction(Kind kind) {
  return kind == Kind::complex_to_real ? Direction::inverse : Direction::forward;
}

long double energy(const Exact& values) {
  long double sum = 0;
  for (const auto& value : values) sum += std::norm(value);
  return sum;
}

constexpr Kind two_way_kinds[] = {Kind::complex, Kind::dct1, Kind::dct2, Kind::dct3, Kind::dct4,
                                  Kind::dst1,    Kind::dst2, Kind::dst3, Kind::dst4};

}  // namespace

TEST_CASE("The reference equals FFTW for every kind") {
  for (int number = 0; number <= static_cast<int>(Kind::dst4); ++number) {
    const auto kind = static_cast<Kind>(number);
    for (std::size_t length = least_length(kind); length <= 80; ++length) {
      expect_as_fftw({.shape = {length}, .batch = 2, .kind = kind}, first_direction(kind));
    }
    expect_as_fftw({.shape = {6, 5, 8}, .kind = kind}, first_direction(kind));
    expect_as_fftw({.shape = {10, 3, 37}, .axes = {2, 0}, .batch = 2, .kind = kind},
                   first_direction(kind));
  }
  expect_as_fftw({.shape = {12, 41}}, Direction::inverse);
}

TEST_CASE("The reference stays accurate at large lengths") {
  expect_as_fftw({.shape = {100'003}}, Direction::forward);
  expect_as_fftw({.shape = {354'294}}, Direction::forward);
}

TEST_CASE("The reference's inverse undoes its forward transform") {
  for (const Kind kind : two_way_kinds) {
    for (const Norm norm : {Norm::backward, Norm::ortho, Norm::forward}) {
      CAPTURE(kind, norm);
      const Transform transform{
          .shape = {6, 7}, .kind = kind, .norm = norm, .forward_scale = 4, .inverse_scale = 0.25};
      const Exact input = random_input(transform);
      const Exact there = reference(transform, Direction::forward, input);
      CHECK(relative_error(reference(transform, Direction::inverse, there), input) < tolerance);
      if (norm == Norm::ortho) CHECK(std::abs(energy(there) / energy(input) - 16) < 16 * tolerance);
    }
  }
}

TEST_CASE("The reference scales the direction that the norm names") {
  const auto sum_of_ones = [](Norm norm, Direction direction) {
    return reference({.shape = {4}, .norm = norm}, direction, Exact(4, 1))[0].real();
  };
  CHECK(sum_of_ones(Norm::backward, Direction::forward) == 4);
  CHECK(sum_of_ones(Norm::backward, Direction::inverse) == 1);
  CHECK(sum_of_ones(Norm::forward, Direction::forward) == 1);
  CHECK(sum_of_ones(Norm::forward, Direction::inverse) == 4);
}

TEST_CASE("The reference pads and crops as NumPy does") {
  expect_close(
      reference({.shape = {2}, .input = {.shape = {3}}}, Direction::forward, Exact{1, 2, 9}),
      Exact{3, -1});
  expect_close(reference({.shape = {4}, .input = {.shape = {2}}, .output = {.shape = {3}}},
                         Direction::forward, Exact{1, 2}),
               Exact{3, {1, -2}, -1});
  expect_close(reference({.shape = {4}, .kind = Kind::complex_to_real, .input = {.shape = {1}}},
                         Direction::inverse, Exact{8}),
               Exact(4, 2));
}

// The expected values are those of scipy.signal.fftconvolve and correlate.
TEST_CASE("The reference convolves as SciPy does") {
  const auto expect = [](ConvolutionMode mode, bool correlate, const Exact& signal,
                         const Exact& filter, const Exact& expected) {
    CAPTURE(mode, correlate, signal.size());
    const Transform transform{.shape = {signal.size()},
                              .filter = Filter{{filter.size()}, mode, correlate}};
    expect_close(expect_convolution(transform, signal, filter).values, expected);
  };
  const Exact five{1, 2, 3, 4, 5};
  const Exact two{1, {0, 10}};
  const auto parts = [](const Exact& real, const Exact& imag) {
    Exact values = real;
    for (std::size_t i = 0; i < values.size(); ++i) values[i].imag(imag[i].real());
    return values;
  };
  expect(ConvolutionMode::full, false, five, two,
         parts({1, 2, 3, 4, 5, 0}, {0, 10, 20, 30, 40, 50}));
  expect(ConvolutionMode::same, false, five, two, parts(five, {0, 10, 20, 30, 40}));
  expect(ConvolutionMode::valid, false, five, two, parts({2, 3, 4, 5}, {10, 20, 30, 40}));
  expect(ConvolutionMode::circular, false, five, two, parts(five, {50, 10, 20, 30, 40}));
  expect(ConvolutionMode::same, false, two, five, parts({3, 4}, {20, 30}));
  expect(ConvolutionMode::full, true, five, two,
         parts({0, 1, 2, 3, 4, 5}, {-10, -20, -30, -40, -50, 0}));
  expect(ConvolutionMode::same, true, five, two, parts({0, 1, 2, 3, 4}, {-10, -20, -30, -40, -50}));
  expect(ConvolutionMode::valid, true, two, five, parts({4, 3, 2, 1}, {50, 40, 30, 20}));
  expect(ConvolutionMode::circular, true, five, two, parts(five, {-20, -30, -40, -50, -10}));
}

TEST_CASE("The reference gives each point of a looped axis its filter, or shares one") {
  Transform transform{.shape = {2, 2}, .axes = {0}, .filter = Filter{{1, 2}}};
  const Exact signal{1, 2, 3, 4};
  expect_close(expect_convolution(transform, signal, {10, 100}).values, Exact{10, 200, 30, 400});
  transform.filter->shape = {1, 1};
  expect_close(expect_convolution(transform, signal, {10}).values, Exact{10, 20, 30, 40});
}

TEST_CASE("Stored scalars are decoded, and traced back to the numbers that give them") {
  constexpr long double endless = std::numeric_limits<long double>::infinity();
  const auto expect = [](Scalar type, Bits bits, long double low, long double number,
                         long double high) {
    CAPTURE(type, bits);
    CHECK(number_in(type, bits) == number);
    CHECK(numbers_stored_as(type, bits, true).low == low);
    CHECK(numbers_stored_as(type, bits, true).high == high);
  };
  CHECK(numbers_stored_as(Scalar::int8, 0xFE, false).low == -2.5L);
  CHECK(numbers_stored_as(Scalar::int8, 0xFE, false).high == -1.5L);
  expect(Scalar::int8, 0xFE, -3, -2, -2);
  expect(Scalar::int8, 0, -1, 0, 1);
  expect(Scalar::int8, 0x80, -endless, -128, -128);
  expect(Scalar::uint16, 0xFFFF, 65535, 65535, endless);
  expect(Scalar::float16, 0x3C00, 1 - 0x1p-12L, 1, 1 + 0x1p-11L);
  expect(Scalar::float16, 0x8001, -0x3p-25L, -0x1p-24L, -0x1p-25L);
  expect(Scalar::float16, 0x7C00, 65520, endless, endless);
  expect(Scalar::bfloat16, 0xC040, -3 - 0x1p-7L, -3, -3 + 0x1p-7L);
  CHECK(number_in(Scalar::float16, random_scalar(Scalar::float16, Bits{3} << 61)) == 0.75);
  CHECK(std::isnan(number_in(Scalar::bfloat16, poison(Scalar::bfloat16, 5))));
}

TEST_CASE("The error bound grows with the transformed lengths alone") {
  constexpr double least = 1.5 * std::numeric_limits<float>::epsilon();
  CHECK(error_bound({.shape = {13}, .batch = 1000}) == least);
  CHECK(error_bound({.shape = {17, 16}, .axes = {1}}) == least);
  CHECK(error_bound({.shape = {256, 256}}) == 2 * least);
  CHECK(error_bound({.shape = {16}, .kind = Kind::dct2}) == 2 * least);
  CHECK(error_bound({.shape = {10}, .filter = Filter{{7}}}) == least);
  CHECK(error_bound({.shape = {10}, .filter = Filter{{8}}}) < 1.1 * least);
  CHECK(error_bound({.shape = {17}, .filter = Filter{{8}, ConvolutionMode::circular}}) > 2 * least);
  CHECK(error_bound({.shape = {17}}) > 2 * least);
  CHECK(error_bound({.shape = {16}, .precision = Precision::float64}) == least / (1 << 29));
}

}  // namespace fftsmith::verify
