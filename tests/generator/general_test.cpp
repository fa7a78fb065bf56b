// Plans for the general kernel.

#include <set>

#include "generator/program.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {

TEST_CASE("Quick plans of every kind share two texts for each precision, or one on a CPU") {
  const Options options{.profile = each_profile(), .effort = Effort::quick};
  const DeviceProfile profile = named_profile(options.profile);
  const Precision precision = each_precision(options.profile);
  std::set<std::string> texts;
  for (Transform transform :
       {Transform{.shape = {1}}, Transform{.shape = {30030}, .batch = 70},
        Transform{.shape = {100'003}, .placement = in_place},
        Transform{
            .shape = {12, 17, 250}, .kind = Kind::real_to_complex, .output = {.planar = true}},
        Transform{.shape = {9, 101}, .batch = 2, .kind = Kind::dst3},
        Transform{.shape = {64, 64}, .input = {.shape = {48, 48}}},
        Transform{.shape = {500, 40}, .kind = Kind::real, .filter = Filter{{7, 7}}}}) {
    transform.precision = precision;
    const Program program = generate(transform, profile, options);
    for (const LaunchList& list : program.lists) {
      for (const Launch& launch : list.launches) texts.insert(launch.code.text);
    }
    for (const auto& [key, launches] : program.table_launches) {
      for (const Launch& launch : launches) texts.insert(launch.code.text);
    }
    CHECK(program.lists.front().outline.steps.front().local_bytes <= as_size(profile.local_bytes));
  }
  // With 70 members, the second is the only one that is worth the larger build.
  CHECK(texts.size() == (profile.schedule == Schedule::lanes ? 1 : 2));
}

TEST_CASE("What the general kernel cannot do gets kernels of its own") {
  Options options{.profile = "gpu", .effort = Effort::quick};
  const auto is_general = [&](const Transform& transform) {
    return generate(transform, apply_options(named_profile("gpu"), options), options).is_general;
  };
  CHECK(is_general({.shape = {8}, .input = {.type = Scalar::int16}}));
  CHECK_FALSE(is_general({.shape = {8}, .axes = Axes::none()}));
  CHECK_FALSE(is_general({.shape = {8}, .load_callback = Callback{"f", "float2 f();"}}));
  // Rader's algorithm needs no scratch for this prime, where Bluestein's would.
  options.max_scratch_bytes = 0;
  CHECK_FALSE(is_general({.shape = {2161}}));
  options.max_scratch_bytes.reset();
  options.max_local_bytes = 100;
  CHECK_FALSE(is_general({.shape = {2}}));
}

TEST_CASE("A successor keeps the caller's scratch and spectra good") {
  const Options options{.caller_scratch = GENERATE(true, false),
                        .profile = GENERATE("hopper", "cpu"),
                        .effort = Effort::adaptive};
  const DeviceProfile profile = named_profile(options.profile);
  const Transform transform{.shape = {9000}, .filter = Filter{{9000}}};
  const Outline general = outline(transform, options);
  const Outline next =
      generate_successor(transform, profile, profile, options).lists.front().outline;
  CHECK(next.scratch_bytes == general.scratch_bytes);
  REQUIRE(next.steps.size() == general.steps.size());
  for (std::size_t step = 0; step < next.steps.size(); ++step) {
    CHECK(next.steps[step].lengths == general.steps[step].lengths);
    CHECK_FALSE(next.steps[step].kernel.ends_with("general"));
  }
}

}  // namespace fftsmith::test
