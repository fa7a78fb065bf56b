// Kinds by axis, shifts, modes, windows, quantities, spectral filters and frames.

#include <numbers>

#include "fftsmith/operands.hpp"
#include "fftsmith/window.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

using Lengths = std::vector<std::size_t>;
using Change = std::function<void(Transform&)>;

constexpr Kind r2c = Kind::real_to_complex;
constexpr Kind c2r = Kind::complex_to_real;

std::size_t launches_of(const Transform& transform, const std::string& profile) {
  return outline(transform, {.profile = profile, .share_launches = false}).steps.size();
}

void expect_no_operands(const Transform& transform, const std::string& words) {
  expect_error([&] { operands(transform); }, ErrorCode::invalid_transform, words);
}

Layout& spectrum_side(Transform& transform) {
  return transform.kind == c2r ? transform.input : transform.output;
}

void shift_both(Transform& transform) {
  transform.input.shifted = transform.output.shifted = Axes().of_rank(transform.shape.size());
  if (transform.kind != Kind::complex) spectrum_side(transform).shifted.pop_back();
}

void keep_two_thirds(Transform& transform) {
  for (const std::size_t length : transform.shape)
    spectrum_side(transform).modes.push_back(length / 3 * 2);
}

void add_windows(Transform& transform) {
  for (const std::size_t length : operands(transform).input.shape)
    transform.windows.push_back(window(WindowKind::hann, length));
}

void store_power(Transform& transform) {
  if (transform.kind != c2r) transform.quantity = Quantity::power;
}

void mix_kinds(Transform& transform) {
  transform.axis_kinds.assign(transform.shape.size(), Kind::complex);
  if (transform.shape.size() > 1) transform.axis_kinds.front() = Kind::dct2;
}

TEST_CASE("No spectral feature adds a kernel to the plain transform's") {
  const std::string profile = GENERATE("hopper", "cpu");
  const Kind kind = GENERATE(Kind::complex, r2c, c2r);
  for (const Lengths& shape : {Lengths{384}, {24, 24}, {12, 12, 12}, {768, 768}, {96, 96, 96}}) {
    const Transform plain{.shape = shape, .batch = 64, .kind = kind};
    const std::size_t most = launches_of(plain, profile);
    int number = 0;
    for (const Change change : {shift_both, keep_two_thirds, add_windows, store_power, mix_kinds}) {
      Transform changed = plain;
      change(changed);
      INFO(profile << ": " << describe(plain) << ", change " << number++);
      CHECK(launches_of(changed, profile) <= most);
    }
  }
}

TEST_CASE("Where other kernels suit the feature better, none of them only copies") {
  const Transform plain{.shape = {384, 384, 384}, .kind = GENERATE(Kind::complex, r2c, c2r)};
  for (const Change change : {shift_both, keep_two_thirds, add_windows, store_power, mix_kinds}) {
    Transform changed = plain;
    change(changed);
    const Outline plan = outline(changed, {.profile = "hopper"});
    CHECK(plan.steps.size() <= 3);
    for (const StepOutline& step : plan.steps) CHECK(!step.lengths.empty());
  }
}

TEST_CASE("The 3/2 rule transforms no line of zeros, and none that is dropped") {
  const Kind kind = GENERATE(r2c, c2r);
  Transform transform{.shape = {384, 384, 384}, .kind = kind};
  keep_two_thirds(transform);
  const Outline plan = outline(transform, {.profile = "hopper"});
  CHECK((kind == r2c ? plan.output_shape : plan.input_shape) == Lengths{256, 256, 129});
  REQUIRE(plan.steps.size() == 3);
  const StepOutline& outermost = kind == r2c ? plan.steps.back() : plan.steps.front();
  CHECK(outermost.groups * outermost.transforms_per_group < 256 * 130);
}

TEST_CASE("A spectral filter takes the kernels of a convolution") {
  const std::string profile = GENERATE("hopper", "cpu");
  const Filter spectrum{.mode = ConvolutionMode::spectral};
  for (const Kind kind : {Kind::complex, Kind::real, Kind::dct2, Kind::dst1, Kind::dct4}) {
    const std::size_t length = kind == Kind::dst1 ? 511 : 512;
    INFO(profile << ", kind " << static_cast<int>(kind));
    CHECK(launches_of({.shape = {length}, .batch = 64, .kind = kind, .filter = spectrum},
                      profile) == 1);
    CHECK(launches_of({.shape = {length, length}, .kind = kind, .filter = spectrum}, profile) == 3);
  }
}

TEST_CASE("A spectral filter in place copies lines of one value that would overwrite each other") {
  CHECK(launches_of({.shape = {5, 1},
                     .axes = {1},
                     .kind = Kind::dct2,
                     .placement = in_place,
                     .input = {.strides = {1, 5}},
                     .output = {.strides = {1, 1}},
                     .filter = Filter{.mode = ConvolutionMode::spectral}},
                    "cpu") == 2);
}

TEST_CASE("An STFT takes one kernel, and its inverse two") {
  const std::string profile = GENERATE("hopper", "gpu", "cpu");
  Transform transform{.shape = {2, 16000},
                      .axes = {1},
                      .kind = r2c,
                      .windows = {window(WindowKind::hann, 400)},
                      .stft = Stft{400, 160}};
  CHECK(operands(transform).input.shape == Lengths{2, 16000});
  CHECK(operands(transform).output.shape == Lengths{2, 101, 201});
  CHECK(launches_of(transform, profile) == 1);
  transform.kind = c2r;
  CHECK(outline(transform, {.profile = profile}).output_shape == Lengths{2, 16000});
  CHECK(launches_of(transform, profile) == 2);
}

TEST_CASE("Indices are wide where only the links reach past 32 bits") {
  const Transform cropped{.shape = {8}, .input = {.modes = {std::size_t{1} << 32}}};
  const Transform overlapped{.shape = {1U << 26}, .kind = c2r, .stft = Stft{64, 1}};
  for (const Transform& transform : {cropped, overlapped}) {
    CHECK_THAT(outline(transform, {.profile = "hopper"}).steps.back().source,
               ContainsSubstring("typedef long index_t"));
  }
}

TEST_CASE("A window and hop that cannot be inverted are refused") {
  const auto inverse = [](WindowKind kind, const Stft& stft) {
    return Transform{
        .shape = {4000}, .kind = c2r, .windows = {window(kind, stft.length)}, .stft = stft};
  };
  expect_no_operands(inverse(WindowKind::hann, {400, 400}), "give sample 200 next to no weight");
  expect_no_operands(inverse(WindowKind::rectangular, {400, 401}), "cannot be inverted");
  expect_no_operands(inverse(WindowKind::hann, {400, 100, Center::none}), "Use centring");
  CHECK_NOTHROW(operands(inverse(WindowKind::hamming, {400, 400, Center::none})));
  CHECK_NOTHROW(
      operands(inverse(WindowKind::hann, {.length = 400, .hop = 400, .normalize = false})));

  // Only the last frame's tail has no neighbour to make up for it.
  Transform tail = inverse(WindowKind::rectangular, {400, 200, Center::none});
  tail.windows.front().back() = 0;
  expect_no_operands(tail, "sample 3999");
  tail.windows.front().assign(400, 1e20);
  expect_no_operands(tail, "the window's peak is 1e+20");
}

TEST_CASE("Wrong kinds, shifts, modes and windows are refused by name") {
  expect_no_operands({.shape = {4, 4}, .axis_kinds = {Kind::dct1}},
                     "needs a kind: expected 2, got 1");
  expect_no_operands({.shape = {4}, .axis_kinds = {r2c}}, "must be complex, for Fourier");
  expect_no_operands({.shape = {4}, .kind = r2c, .axis_kinds = {Kind::dct2}},
                     "needs a Fourier axis");
  expect_no_operands({.shape = {4}, .kind = Kind::dct2, .axis_kinds = {Kind::dct2}},
                     "are the kind real");
  expect_no_operands({.shape = {4, 1}, .axis_kinds = {Kind::complex, Kind::dct1}}, "at least 2");
  expect_no_operands({.shape = {4, 4}, .axes = {0}, .input = {.shifted = {1}}},
                     "axis 1 is not transformed");
  expect_no_operands({.shape = {4}, .kind = r2c, .output = {.shifted = {0}}},
                     "holds half of axis 0");
  expect_no_operands({.shape = {4}, .input = {.shifted = {0, 0}}}, "shifted twice");
  expect_no_operands({.shape = {4}, .kind = r2c, .input = {.modes = {2}}}, "is no spectrum");
  expect_no_operands({.shape = {4}, .kind = r2c, .output = {.modes = {5}}}, "yields only 4");
  expect_no_operands({.shape = {4}, .input = {.shape = {2}, .modes = {2}}},
                     "both a shape and modes");
  expect_no_operands({.shape = {4}, .input = {.modes = {2, 2}}}, "modes have 2 axes");
  expect_no_operands({.shape = {4}, .windows = {{1, 1}}},
                     "2 weights, but along axis 0 the input has 4");
  expect_no_operands({.shape = {1, 1}, .windows = {{1}}}, "1 windows for 2 transformed axes");
  expect_no_operands({.shape = {1}, .windows = {{1e300}}}, "within this precision's range");
  expect_no_operands({.shape = {4}, .kind = Kind::dct2, .quantity = Quantity::power},
                     "complex result");
}

TEST_CASE("Wrong spectra and frames are refused by name") {
  expect_no_operands(
      {.shape = {8}, .kind = Kind::real, .filter = Filter{{8}, ConvolutionMode::spectral}},
      "spectrum has 5 values, but the filter has 8");
  expect_no_operands({.shape = {8}, .kind = Kind::dct2, .filter = Filter{{3}}},
                     "the mode spectral");
  expect_no_operands({.shape = {8}, .filter = Filter{.shape = {3}, .real_spectrum = true}},
                     "real spectrum");
  expect_no_operands({.shape = {8}, .input = {.shifted = {0}}, .filter = Filter{{3}}},
                     "no shifted axes");
  expect_no_operands({.shape = {99}, .stft = Stft{8, 0}}, "hop is 0");
  expect_no_operands({.shape = {2, 99}, .stft = Stft{8, 4}}, "set the axes to 1");
  expect_no_operands({.shape = {4}, .stft = Stft{8, 4}}, "too short to reflect");
  expect_no_operands({.shape = {7}, .stft = Stft{8, 4, Center::none}}, "shorter than a frame");
  expect_no_operands({.shape = {99}, .placement = in_place, .stft = Stft{8, 4}},
                     "cannot be in place");
  expect_no_operands({.shape = {99}, .windows = {{1}}, .stft = Stft{8, 4}}, "a frame has 8 values");
  expect_no_operands({.shape = {99}, .stft = Stft{.length = 8, .hop = 4, .frames = 3}},
                     "leave them unset");
}

TEST_CASE("A periodic window is the symmetric one of one more weight") {
  CHECK(window(WindowKind::hann, 1) == std::vector{1.0});
  CHECK(window(WindowKind::bartlett, 4) == std::vector{0.0, 0.5, 1.0, 0.5});
  CHECK(std::abs(window(WindowKind::hann, 8)[1] - (2 - std::numbers::sqrt2) / 4) < 1e-15);
  std::vector<double> symmetric = window(WindowKind::flat_top, 10, false);
  CHECK(symmetric.front() == symmetric.back());
  symmetric.pop_back();
  CHECK(symmetric == window(WindowKind::flat_top, 9));
}

}  // namespace
}  // namespace fftsmith::test
