// What a user of host.hpp sees.

#include <array>
#include <future>
#include <list>

#include "fftsmith/host.hpp"
#include "tests/host/lines.hpp"
#include "tests/host/spy.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;
using DoubleLines = std::vector<std::complex<double>>;

template <class Input, class Output>
constexpr bool goes_forward = requires(Input input) {
  forward(input, std::declval<Output>());
};
template <class Input, class Output>
constexpr bool goes_back = requires(Input input) {
  inverse(input, std::declval<Output>());
};
template <class Signal, class Taps>
constexpr bool convolves = requires(Signal signal, Taps taps) {
  convolve(signal, taps, signal);
};
template <class In, class Out>
constexpr bool plans_back = requires(HostPlan<In, Out> plan) {
  plan.inverse({}, {});
};

static_assert(goes_forward<Floats, Lines&> && goes_back<Lines, Floats&>);
static_assert(goes_forward<std::span<const float>, std::span<Complex>>);
static_assert(goes_forward<std::array<double, 4>, std::complex<double> (&)[3]>);
static_assert(!goes_forward<Doubles, Lines&> && !goes_forward<Lines, DoubleLines&>);
static_assert(!goes_forward<Lines, Floats&> && !goes_back<Floats, Lines&>);
static_assert(!goes_forward<Lines, const Lines&> && !goes_forward<Lines, std::span<const Complex>>);
static_assert(!goes_forward<Lines, Lines>, "the result would be lost with the temporary");
static_assert(!goes_forward<std::vector<int>, Lines&> && !goes_forward<std::list<float>, Lines&>);
static_assert(convolves<Floats, Floats> && !convolves<Floats, Doubles>);
static_assert(plans_back<Complex, float> && !plans_back<float, Complex>);

const HostOptions options = on_test_device();

}  // namespace

TEST_CASE("element types give the kind and the precision") {
  const Lines signal = random_lines(8);
  Lines spectrum(8);
  forward(signal, spectrum, {}, options);
  CHECK(are_close(spectrum, dft_of(signal, 8)));
  inverse(spectrum, spectrum, {}, options);
  CHECK(are_close(spectrum, signal));

  const Doubles odd{1, 1e-9, 3};
  DoubleLines half(2);
  Doubles back(3);
  forward(odd, half, {}, options);
  CHECK(std::abs(half[0] - (4 + 1e-9)) < 1e-14);
  inverse(half, back, {}, options);
  CHECK(are_close(back, odd, 1e-14));
}

TEST_CASE("real arrays take a DCT or a filter") {
  const Floats ones{1, 1, 1, 1};
  Floats result(4);
  forward(ones, result, {.kind = Kind::dct2}, options);
  CHECK(are_close(result, Floats{8, 0, 0, 0}));
  inverse(result, result, {.kind = Kind::dct2}, options);
  CHECK(are_close(result, ones));

  Floats full(5);
  convolve(ones, Floats{1, 2}, full, {}, options);
  CHECK(are_close(full, Floats{1, 3, 3, 3, 2}));
  convolve(ones, Floats{3, -1}, full, {}, options);
  CHECK(are_close(full, Floats{3, 2, 2, 2, -1}));
}

TEST_CASE("without a shape the arrays are a batch of lines") {
  const Lines signal = random_lines(24);
  Lines spectra(24);
  forward(signal, spectra, {.batch = 3}, options);
  CHECK(are_close(spectra, dft_of(signal, 8)));
  CHECK_THROWS_WITH(forward(signal, spectra, {.batch = 5}),
                    ContainsSubstring("24 values, which make no batch of 5"));
}

TEST_CASE("a transform that contradicts the element types is refused") {
  Floats reals(8);
  Lines lines(8);
  CHECK_THROWS_WITH(forward(reals, reals), ContainsSubstring("DCT or DST"));
  CHECK_THROWS_WITH(forward(lines, lines, {.kind = Kind::dct2}),
                    ContainsSubstring("complex input to a complex output"));
  CHECK_THROWS_WITH(forward(reals, reals, {.kind = Kind::real_to_complex}),
                    ContainsSubstring("real input to a real output"));
  CHECK_THROWS_WITH(forward(lines, lines, {.precision = Precision::float64}),
                    ContainsSubstring("hold floats"));
  CHECK_THROWS_WITH(forward(reals, lines, {.input = {.type = Scalar::int32}}),
                    ContainsSubstring("another type"));
  CHECK_THROWS_WITH(forward(lines, lines, {.input = {.planar = true}}),
                    ContainsSubstring("cannot be planar"));
  CHECK_THROWS_WITH(forward(lines, lines, {.load_callback = Callback{.name = "f"}}),
                    ContainsSubstring("no callback"));
}

TEST_CASE("a plan refuses a call that it would take for another") {
  const HostOptions options = on_test_device({.bake = {.effort = Effort::quick}});
  const Floats reals(8, 1);
  Floats result(8);
  const HostPlan<float> product({.shape = {8}, .filter = Filter{.mode = ConvolutionMode::spectral}},
                                options);
  // As many bytes as its five complex values.
  CHECK_THROWS_WITH(product.multiply_spectrum(reals, Floats(10), result),
                    ContainsSubstring("real_spectrum"));
  const HostPlan<float> cosines({.shape = {8}, .kind = Kind::dct2}, options);
  CHECK_THROWS_WITH(cosines.power_spectrum(reals, result),
                    ContainsSubstring("no Transform::quantity"));
}

TEST_CASE("the spectrum of a DCT is real without the flag") {
  const HostPlan<float> plan({.shape = {8},
                              .filter = Filter{.mode = ConvolutionMode::spectral},
                              .axis_kinds = {Kind::dct2}},
                             on_test_device({.bake = {.effort = Effort::quick}}));
  Floats result(8);
  plan.multiply_spectrum(Floats(8, 1), Floats(8, 3), result);
  for (const float value : result) CHECK(std::abs(value - 3) < 1e-5F);
}

TEST_CASE("a span of the wrong size is refused with both sizes, and nothing is written") {
  const Floats signal(8, 1);
  for (const std::size_t size : {0U, 4U, 6U}) {
    Lines half(size, 7);
    CHECK_THROWS_WITH(forward(signal, half), "the output holds " + std::to_string(size) +
                                                 " values, but an array of 5 needs 5");
    CHECK(half == Lines(size, 7));
  }
  const HostPlan<Complex> plan({.shape = {8}, .batch = 3}, options);
  Lines output(24, 7);
  CHECK_THROWS_WITH(plan.forward(Lines(16), output),
                    "the input holds 16 values, but an array of 3 x 8 needs 24");
  CHECK_THROWS_WITH(plan.forward(Lines(16), output, 2), ContainsSubstring("output holds 24"));
  CHECK_THROWS_WITH(plan.forward(Lines(32), output, 4), ContainsSubstring("at most 3"));
  CHECK_THROWS_WITH(plan.convolve(Lines(24), Lines(2), output), ContainsSubstring("has none"));
  CHECK_THROWS_WITH(convolve(Lines(22), Lines(2), output, {.filter = Filter{{3}}}),
                    "the filter holds 2 values, but an array of 3 needs 3");
  CHECK(output == Lines(24, 7));
}

TEST_CASE("spans may be the same memory but may not overlap") {
  Lines memory(16, 7);
  const std::span all(memory);
  CHECK_THROWS_WITH(forward(all.first(8), all.subspan(7, 8)), ContainsSubstring("overlap"));
  CHECK_THROWS_WITH(forward(all.first(8), all.last(8), {.placement = Placement::in_place}),
                    ContainsSubstring("must begin where"));
  CHECK(memory == Lines(16, 7));
  forward(all.first(8), all.last(8), {}, options);
  CHECK(are_close(memory, Lines{7, 7, 7, 7, 7, 7, 7, 7, 56, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_CASE("repeated calls share a context and a plan, and unlike ones do not") {
  const Lines signal = random_lines(8);
  Lines spectrum(8);
  forward(signal, spectrum, {}, options);
  const Spy spy(true);
  forward(signal, spectrum, {}, options);
  inverse(signal, spectrum, {}, options);
  CHECK(spy.kernels == 0);
  forward(signal, spectrum, {.forward_scale = 2}, options);
  CHECK(std::abs(spectrum[0] - 2.0F * dft_of(signal, 8)[0]) < 1e-4);
  CHECK(spy.contexts == 0);
}

TEST_CASE("a host plan compiles nothing that one before it did") {
  const auto plan_once = [] { const HostPlan<Complex> plan({.shape = {6}}, options); };
  plan_once();
  const Spy spy(true);
  plan_once();
  CHECK(spy.kernels > 0);
  CHECK(spy.builds == 0);
}

TEST_CASE("threads share host plans") {
  const Spy spy(GENERATE(true, false));
  const HostPlan<Complex> plan({.shape = {8}, .batch = 40}, on_test_device({.piece_bytes = 1024}));
  const auto work = [&](float scale) {
    Lines signal = random_lines(320);
    for (Complex& value : signal) value *= scale;
    const Lines expected = dft_of(signal, 8);
    for (int round = 0; round < 20; ++round) {
      Lines by_plan(320);
      Lines by_call(320);
      plan.forward(signal, by_plan);
      forward(signal, by_call, {.batch = 40}, options);
      if (!are_close(by_plan, expected) || !are_close(by_call, expected)) return false;
    }
    return true;
  };
  std::vector<std::future<bool>> threads;
  for (const float scale : {1.0F, 2.0F, 3.0F})
    threads.push_back(std::async(std::launch::async, work, scale));
  for (std::future<bool>& is_right : threads) CHECK(is_right.get());
}

}  // namespace fftsmith::test
