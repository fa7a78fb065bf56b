// Which plans share launches, and what the protocol needs of them.

#include <algorithm>

#include "generator/tuning/tuned_planner.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

std::size_t launches_of(const Outline& plan) {
  return as_size(std::ranges::count(plan.steps, false, &StepOutline::shares_launch));
}

const Transform long_lines{.shape = {65536}, .batch = 1000, .placement = in_place};

}  // namespace

TEST_CASE("Steps share a launch where the profile and the options allow it") {
  const Transform transform =
      GENERATE(Transform(long_lines), Transform{.shape = {256, 256}},
               Transform{.shape = {360, 360}, .batch = 1000, .kind = Kind::complex_to_real},
               Transform{.shape = {100003}, .batch = 500},
               Transform{.shape = {256, 256},
                         .batch = 1000,
                         .filter = Filter{{256, 256}, ConvolutionMode::circular}});
  INFO(describe(transform));
  const Outline shared = outline(transform, {.profile = "hopper", .default_tuning = false});
  CHECK(shared.steps.size() > 1);
  CHECK(launches_of(shared) == 1);
  for (const Options& options :
       {Options{.profile = "hopper", .share_launches = false}, Options{.profile = "gpu"},
        Options{.profile = "hopper", .effort = Effort::quick}}) {
    const Outline separate = outline(transform, options);
    CHECK(launches_of(separate) == separate.steps.size());
  }
}

TEST_CASE("A device that is not known to bear shared launches gets none under any profile") {
  const DeviceProfile cpu = named_profile("cpu");
  CHECK(apply_options(cpu, {.schedule = Schedule::lanes, .profile = "hopper"}).shares_launches);
  CHECK_FALSE(apply_options(cpu, {.profile = "hopper"}).shares_launches);
  CHECK_FALSE(apply_options(named_profile("amd"), {.profile = "hopper"}).shares_launches);
}

TEST_CASE("A CPU shares a launch to save launches, and not over a batch") {
  const Options cpu{.profile = "cpu", .default_tuning = false};
  const Outline one = outline({.shape = {480000}, .kind = Kind::real_to_complex}, cpu);
  CHECK((one.steps.size() > 1 && launches_of(one) == 1));
  const Outline many = outline({.shape = {1 << 18}, .batch = 100}, cpu);
  CHECK((many.steps.size() > 1 && launches_of(many) == many.steps.size()));
}

TEST_CASE("Rader's spectrum and the user's are two arrays in a launch that has both") {
  const Outline plan =
      outline({.shape = {24, 811}, .filter = Filter{{22, 406}, ConvolutionMode::circular}},
              {.profile = "hopper"});
  REQUIRE(plan.steps.back().shares_launch);
  CHECK_THAT(plan.steps.front().source,
             ContainsSubstring(".spectrum = spectrum + spectrum_offset"));
  CHECK_THAT(plan.steps.front().source, ContainsSubstring(".rader_spectrum = "));
}

TEST_CASE("Two of three steps share a launch where an array outgrows the cache") {
  const Outline plan =
      outline({.shape = {768, 768, 768}, .kind = Kind::real_to_complex}, {.profile = "hopper"});
  CHECK(plan.steps.size() == 3);
  CHECK(launches_of(plan) == 2);
}

TEST_CASE("A convolution shares a launch only while its members leave room for the spectrum") {
  const auto launches = [](std::size_t side) {
    const std::vector shape{side, side};
    return launches_of(
        outline({.shape = shape, .batch = 100, .filter = Filter{shape, ConvolutionMode::circular}},
                {.profile = "hopper"}));
  };
  CHECK(launches(512) == 1);
  CHECK(launches(1024) == 3);
}

TEST_CASE("The scratch of a shared launch is a ring that does not grow with the batch") {
  Transform more = long_lines;
  more.batch *= 4;
  const Outline plan = outline(long_lines, {.profile = "hopper"});
  CHECK(plan.scratch_bytes < plan.input_bytes / 20);
  CHECK(outline(more, {.profile = "hopper"}).scratch_bytes == plan.scratch_bytes);
}

TEST_CASE("A slot is used again only by a slice whose tickets come after all of its last user's") {
  const DeviceProfile profile = named_profile(GENERATE("hopper", "tiny-shared"));
  const Options options;
  int seen = 0;
  for (Transform transform : assorted_transforms(Precision::float32)) {
    if (transform.input.strides.empty()) transform.batch *= 100;
    INFO(profile.name << ": " << describe(transform));
    const Geometry geometry = validate(transform);
    const Pipeline pipeline = TunedPlanner(transform, geometry, profile, options).plan().front();
    for (const Step& step : pipeline.solution.steps) {
      const auto* launch = std::get_if<SharedLaunch>(&step);
      if (launch == nullptr) continue;
      ++seen;
      CHECK(launch->slots > (std::ssize(launch->parts) - 1) * launch->lag);
      CHECK(launch->slots <= SharedLaunch::most_slots);
      CHECK(launch->resident_groups > 0);
    }
  }
  CHECK(seen > 0);
}

}  // namespace fftsmith::test
