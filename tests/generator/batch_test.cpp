// Kernels are told their batch at each launch.

#include <set>

#include "generator/program.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

std::set<std::string> sources_of(const Transform& transform, const Options& options) {
  std::set<std::string> sources;
  for (const StepOutline& step : outline(transform, options).steps) sources.insert(step.source);
  return sources;
}

}  // namespace

TEST_CASE("Batches of one class have the same kernels") {
  const Options options{.profile = GENERATE("hopper", "cpu", "tiny-gpu"), .fold_pieces = true};
  std::vector<Transform> transforms{
      {.shape = {400}, .kind = Kind::real_to_complex},
      {.shape = {4096}},
      {.shape = {65536}, .placement = in_place},
      {.shape = {1009}},
      {.shape = {8, 8}, .kind = Kind::dct2},
      {.shape = {30, 50}, .kind = Kind::complex_to_real},
      {.shape = {3000}, .kind = Kind::real, .filter = Filter{{65}}},
      {.shape = {40, 50}, .axes = Axes::none(), .output = {.strides = {1, 40}}},
      {.shape = {32}, .input = {.strides = {5000}, .batch_stride = 1}}};
  for (Transform& transform : transforms) {
    INFO(options.profile << ": " << describe(transform));
    for (const std::vector<std::size_t>& batches :
         {std::vector<std::size_t>{2, 17, 63}, {64, 100, 1024, 2999}}) {
      std::set<std::set<std::string>> plans;
      for (const std::size_t batch : batches) {
        transform.batch = batch;
        plans.insert(sources_of(transform, options));
      }
      CHECK(plans.size() == 1);
    }
  }
}

TEST_CASE("Outer loops count as members of the batch") {
  const Options options{.profile = GENERATE("hopper", "cpu"), .fold_pieces = true};
  const std::set<std::string> batched = sources_of({.shape = {1000}, .batch = 100}, options);
  CHECK(sources_of({.shape = {333, 1000}, .axes = {1}}, options) == batched);
  CHECK(sources_of({.shape = {7, 3, 1000}, .axes = {2}, .batch = 5}, options) == batched);
  CHECK(sources_of({.shape = {1000}, .batch = std::size_t{1} << 24}, options) == batched);
  CHECK(sources_of({.shape = {70, 64, 5}, .axes = {1}}, options) ==
        sources_of({.shape = {900, 64, 5}, .axes = {1}}, options));
  CHECK(sources_of({.shape = {1000}, .axes = Axes::none()}, options) ==
        sources_of({.shape = {77, 99}, .axes = Axes::none()}, options));
}

TEST_CASE("A program for another batch is the one that planning would give") {
  const Options options{.profile = GENERATE("hopper", "tiny-cpu")};
  const DeviceProfile profile = named_profile(options.profile);
  Transform transform = GENERATE(Transform{.shape = {40000}, .placement = in_place},
                                 Transform{.shape = {600, 70}, .filter = Filter{{5, 5}}});
  transform.batch = 100;
  const Program first = generate(transform, profile, options);
  transform.batch = 777;
  const std::optional<Program> second =
      for_other_batch(first, transform, validate(transform), profile, options);
  CHECK((second ? to_json(second->lists.front().outline) : "") ==
        to_json(outline(transform, options)));
}

TEST_CASE("A batch whose scratch outgrows the device is planned again") {
  DeviceProfile profile = named_profile("tiny-gpu");
  profile.max_buffer_bytes = 50'000;
  Transform transform{.shape = {94}, .batch = 2};
  const Program first = generate(transform, profile, {});
  REQUIRE(first.is_open_ended);
  transform.batch = 63;
  CHECK(63 * first.lists.front().scratch_bytes > profile.max_buffer_bytes);
  CHECK_FALSE(for_other_batch(first, transform, validate(transform), profile, {}));
}

TEST_CASE("Members go one at a time if only a lone line needs no scratch") {
  const Transform packing{.shape = {64},
                          .batch = 4,
                          .placement = in_place,
                          .input = {.strides = {2}, .batch_stride = 128},
                          .output = {.strides = {1}, .batch_stride = 128}};
  const Outline plan = outline(packing, {.max_scratch_bytes = 0, .profile = "gpu"});
  CHECK(plan.steps.size() == 4);
}

}  // namespace fftsmith::test
