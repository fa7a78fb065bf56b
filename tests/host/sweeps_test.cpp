// One transform that is larger than the device.

#include <algorithm>
#include <optional>

#include "tests/host/spy.hpp"
#include "tests/stages/trial.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

HostOptions quick() { return on_test_device({.bake = {.effort = Effort::quick}}); }

/// Of the whole array, so that no piece can hold one member.
std::size_t share_of(const Trial& trial, std::size_t parts) {
  return std::max(trial.sides.input.bytes, trial.sides.output.bytes) / trial.transform.batch /
         parts;
}

void check_out_of_place(const Trial& trial, const UntypedHostPlan& plan) {
  const Bytes input = trial.input;
  Bytes output(trial.sides.output.bytes);
  plan.run(trial.direction, {input, output});
  CHECK(trial.error_of(output) <= trial.bound());
  CHECK(input == trial.input);
}

}  // namespace

TEST_CASE("an array that is larger than the device goes in sweeps") {
  using enum Kind;
  const auto [transform, parts] = GENERATE(values<std::pair<Transform, std::size_t>>({
      {{.shape = {30, 40, 50}}, 8},
      {{.shape = {30, 40, 50}, .batch = 2, .kind = real_to_complex}, 8},
      {{.shape = {30, 40, 51}, .kind = complex_to_real}, 8},
      {{.shape = {30, 40, 50}, .kind = dct2, .norm = Norm::ortho}, 8},
      // No plane fits, so it takes three.
      {{.shape = {40, 40, 40}}, 50},
      {{.shape = {100, 600}, .axes = {0}}, 8},
      {{.shape = {200, 210}, .input = {.shape = {150, 290}}, .output = {.shifted = {0, 1}}}, 8},
      // Lines, with even and odd factors.
      {{.shape = {60000}, .batch = 2, .precision = Precision::float64}, 8},
      {{.shape = {60000}, .kind = real_to_complex}, 8},
      {{.shape = {60000}, .kind = complex_to_real}, 8},
      {{.shape = {45045}, .kind = real_to_complex}, 8},
      {{.shape = {45045, 2}, .axes = {0}, .kind = complex_to_real}, 8},
      {{.shape = {3, 20000}}, 8},
      {{.shape = {20000, 4}, .kind = complex_to_real}, 16},
  }));
  CAPTURE(transform.shape, transform.kind);
  verify::Dice dice(20, parts);
  const Trial trial(transform, dice);
  for (const bool shares : {true, false}) {
    Spy spy(shares);
    spy.max_buffer_bytes = share_of(trial, parts);
    check_out_of_place(trial, UntypedHostPlan(transform, quick()));
  }
}

TEST_CASE("random transforms go in sweeps, or are refused") {
  std::size_t accepted = 0;
  for (std::size_t index = 0; index < 40; ++index) {
    CAPTURE(index);
    verify::Dice dice(20, index);
    const Trial trial(random_transform(dice, {50000, 250, 48, 18}), dice);
    Spy spy(false);
    // The general kernel's job and tables must fit too.
    spy.max_buffer_bytes = std::max<std::size_t>(share_of(trial, 2), 32768);
    if (share_of(trial, 1) <= *spy.max_buffer_bytes) continue;
    try {
      check_out_of_place(trial, UntypedHostPlan(trial.transform, quick()));
      ++accepted;
    } catch (const PieceTooLarge&) {
      CHECK(trial.transform.shape.size() == 1);
    }
  }
  CHECK(accepted >= 10);
}

TEST_CASE("sweeps work in place") {
  const Shape shape = GENERATE(Shape{30, 40, 50}, Shape{60000});
  verify::Dice dice(20, 0);
  const Trial trial({.shape = shape, .placement = Placement::in_place}, dice);
  Spy spy(false);
  spy.max_buffer_bytes = share_of(trial, 8);
  Bytes data = trial.input;
  UntypedHostPlan(trial.transform, quick()).run(trial.direction, {data, data});
  CHECK(trial.error_of(data) <= trial.bound());
}

TEST_CASE("sweeps keep to the cap, serve a smaller batch, and tell of their progress") {
  verify::Dice dice(20, 0);
  const Trial trial({.shape = {30, 40, 50}, .kind = Kind::complex_to_real}, dice);
  Transform three = trial.transform;
  three.batch = 3;
  std::vector<double> shares;
  HostOptions options = quick();
  options.max_device_bytes = 200'000;
  options.bake.progress = [&](double share) { shares.push_back(share); };
  const Spy spy(false);
  const UntypedHostPlan plan(three, options);
  Bytes output(trial.sides.output.bytes);
  plan.run(Direction::inverse, {.input = trial.input, .output = output, .batch = 1});
  CHECK(trial.error_of(output) <= trial.bound());
  CHECK(spy.device_bytes <= 200'000);
  REQUIRE(shares.size() == spy.uploads + 1);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(std::ranges::count(shares, 0.5) == 1);
  CHECK(shares.back() == 1);
}

TEST_CASE("a long line that cannot be split is refused") {
  const Transform line =
      GENERATE(Transform{.shape = {60013}}, Transform{.shape = {60000}, .kind = Kind::dct2},
               Transform{.shape = {60000}, .output = {.shifted = {0}}});
  HostOptions options = quick();
  options.max_device_bytes = 100'000;
  CHECK_THROWS_AS(UntypedHostPlan(line, options), PieceTooLarge);
}

}  // namespace fftsmith::test
