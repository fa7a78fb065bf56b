// What holds of every plan, whichever radices and sizes the cost model picks.

#include <algorithm>
#include <cstring>
#include <limits>
#include <random>

#include "generator/plan/whole_transform.hpp"
#include "generator/schedule/schedulers.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

constexpr Int no_cap = std::numeric_limits<Int>::max();

Solution solve(Planner& planner, const Transform& transform) {
  const std::vector<Direction> directions = directions_of(transform, {});
  return plan_transform(planner, transform, validate(transform), directions, Aim::batch_class)
      .front()
      .solution;
}

/// About `count` of the values, evenly spread, the last among them.
std::vector<Int> sample_of(const std::vector<Int>& values, Int count) {
  std::vector<Int> sample;
  for (Int i = std::ssize(values) - 1; i >= 0; i -= ceil_div(std::ssize(values), count)) {
    sample.push_back(values[as_size(i)]);
  }
  return sample;
}

/// Whether the kernel's passes make up its lengths and it stays within the profile's limits.
bool fits(const FftKernel& kernel, const DeviceProfile& profile) {
  const KernelShape shape = shape_of(kernel.problem);
  std::vector<Int> lengths;
  for (const Factoring& axis : kernel.choice.axes) {
    if (axis.prime > 0 && product(axis.rader_radices) != axis.prime - 1) return false;
    lengths.push_back(product(axis.radices) * std::max<Int>(axis.prime, 1));
  }
  return lengths == shape.lengths && product(lengths) <= profile.max_kernel_length &&
         kernel.choice.scheduler->allows(shape, kernel.choice, profile) &&
         kernel.choice.group_size <= profile.max_group_size;
}

bool kernels_fit(const Solution& solution, const DeviceProfile& profile) {
  return !solution.steps.empty() && std::ranges::all_of(solution.steps, [&](const Step& step) {
    const auto* kernel = std::get_if<FftKernel>(&step);
    return kernel == nullptr || fits(*kernel, profile);
  });
}

/// Gives the transform each length in turn. One planner serves them all, as it remembers kernels.
void expect_lengths_fit(const std::string& profile, Transform transform, Int first, Int step,
                        Int last) {
  Planner planner(named_profile(profile), no_cap);
  for (Int length = first; length <= last; length += step) {
    transform.shape = {as_size(length)};
    INFO(profile << ": " << describe(transform));
    REQUIRE(kernels_fit(solve(planner, transform), planner.profile()));
  }
}

}  // namespace

TEST_CASE("Short lengths and a sample to 100000 have plans that fit") {
  const std::string profile = GENERATE("gpu", "cpu", "tiny-gpu", "tiny-cpu");
  const Transform transform{
      .kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::complex_to_real),
      .precision = each_precision(profile)};
  expect_lengths_fit(profile, transform, 1, 1, 200);
  expect_lengths_fit(profile, transform, 201, 1999, 100'000);
}

// Takes minutes, so it runs only on request: generator_test "[sweep]" [--section gpu]
TEST_CASE("Every length to 100000 has a plan that fits", "[.sweep]") {
  for (const char* profile : {"gpu", "cpu", "tiny-gpu"}) {
    SECTION(profile) { expect_lengths_fit(profile, {}, 1, 1, 100'000); }
  }
}

TEST_CASE("A smooth length takes one kernel up to the threshold, and is split above it") {
  const std::string profile = each_profile();
  const Precision precision = each_precision(profile);
  const Options options{
      .profile = profile,
      .split_threshold = GENERATE(std::optional<std::size_t>(), std::optional<std::size_t>(20))};
  const auto threshold =
      static_cast<Int>(outline({.shape = {1}, .precision = precision}, options).split_threshold);
  CHECK(as_size(threshold) <= options.split_threshold.value_or(as_size(threshold)));

  const std::vector<Int> primes{2, 3, 5, 7, 11, 13};
  std::vector<Int> lengths = sample_of(smooth_numbers(1, threshold, primes), 30);
  const std::vector<Int> longer = smooth_numbers(threshold + 1, 2 * threshold, primes);
  lengths.insert(lengths.end(), {longer.front(), longer.back()});

  Planner planner(apply_options(named_profile(profile), options), no_cap);
  for (const Int length : lengths) {
    for (const Placement placement : {Placement::out_of_place, in_place}) {
      for (const std::size_t batch : {1U, 1000U}) {
        const Transform transform{.shape = {as_size(length)},
                                  .batch = batch,
                                  .precision = precision,
                                  .placement = placement};
        INFO(profile << ": " << describe(transform));
        const Solution solution = solve(planner, transform);
        REQUIRE((solution.sweeps() == 1 || length > threshold));
        // Above the device's own threshold, the parts of a split may still meet on chip.
        const bool is_on_chip = std::holds_alternative<FusedKernel>(solution.steps.front());
        REQUIRE((solution.sweeps() > 1 || length <= threshold ||
                 (is_on_chip && !options.split_threshold)));
      }
    }
  }
}

TEST_CASE("Every 5-smooth length can be transformed in place without scratch") {
  const std::string profile = each_profile();
  const Precision precision = each_precision(profile);
  std::vector<Int> lengths = sample_of(smooth_numbers(1, Int{1} << 30, {2, 3, 5}), 60);
  lengths.insert(lengths.end(), {354294, 1 << 24, 30 * 900 * 900});

  Planner planner(named_profile(profile), 0);
  for (const Int length : lengths) {
    const Transform transform{
        .shape = {as_size(length)}, .precision = precision, .placement = in_place};
    INFO(profile << ": " << describe(transform));
    const Solution solution = solve(planner, transform);
    REQUIRE(solution.scratch_bytes == 0);
    REQUIRE(kernels_fit(solution, planner.profile()));
  }
}

TEST_CASE("A cap that cannot be met is an error that names one that can") {
  const Transform prime{.shape = {1000003}, .placement = in_place};
  Options options{.profile = each_profile()};
  const std::size_t enough = outline(prime, options).scratch_bytes;
  options.max_scratch_bytes = 1000;
  expect_error([&] { outline(prime, options); }, ErrorCode::does_not_fit,
               std::to_string(enough) + " bytes would do, but the cap is 1000 bytes");
  options.max_scratch_bytes = enough;
  CHECK(outline(prime, options).scratch_bytes <= enough);
}

TEST_CASE("The scratch that a refusal names is accepted") {
  std::mt19937 engine(1);
  const auto pick = [&]<class Value>(std::initializer_list<Value> values) {
    return values.begin()[engine() % values.size()];
  };
  using Sizes = std::initializer_list<std::size_t>;
  int refusals = 0;
  for (int trial = 0; trial < 120; ++trial) {
    Transform transform{
        .shape = {pick(Sizes{100003, 40009, 65536, 9000 + engine() % 90000})},
        .batch = pick(Sizes{1, 7, 1025, 5000, 1 + engine() % 20000}),
        .kind = pick({Kind::complex, Kind::real_to_complex, Kind::dct2, Kind::dst3}),
        .placement = pick({Placement::out_of_place, in_place})};
    if (transform.kind == Kind::complex && trial % 2 == 0)
      transform.filter = Filter{transform.shape, ConvolutionMode::same};
    Options options{.max_scratch_bytes = pick(Sizes{0, 100'000}),
                    .profile = pick({"hopper", "gpu", "cpu"}),
                    .fold_pieces = true};
    INFO(options.profile << ": " << describe(transform));
    try {
      outline(transform, options);
    } catch (const Error& error) {
      ++refusals;
      options.max_scratch_bytes = std::stoul(std::strchr(error.what(), ':') + 1);
      CHECK(outline(transform, options).scratch_bytes <= options.max_scratch_bytes);
    }
  }
  CHECK(refusals > 60);
  CHECK_NOTHROW(
      outline({.shape = {100003}, .batch = 5000, .kind = Kind::real_to_complex},
              {.max_scratch_bytes = 6'144'000, .profile = "hopper", .fold_pieces = true}));
}

TEST_CASE("What no plan can meet is refused by the limit in the way") {
  expect_error([] { outline({.shape = {(std::size_t{1} << 44) - 17}}, {.profile = "gpu"}); },
               ErrorCode::does_not_fit, "largest buffer");
  expect_error([] { outline({.shape = {1000}}, {.profile = "gpu", .max_local_bytes = 1}); },
               ErrorCode::does_not_fit, "1 bytes of local memory");
}

TEST_CASE("The scratch that a refusal names allows for pieces, and a spectrum is named as such") {
  const auto expect_unfit = [](const Transform& transform, std::size_t cap,
                               const std::string& words) {
    expect_error([&] { outline(transform, {.max_scratch_bytes = cap, .profile = "hopper"}); },
                 ErrorCode::does_not_fit, words);
  };
  const std::size_t for_one = outline({.shape = {1000003}}, {.profile = "hopper"}).scratch_bytes;
  expect_unfit({.shape = {1000003}, .batch = 1000}, 0, std::to_string(for_one) + " bytes would do");
  const std::vector<std::size_t> huge{16, std::size_t{1} << 34};
  expect_unfit({.shape = huge, .axes = {0}, .filter = Filter{huge, ConvolutionMode::circular}},
               SIZE_MAX, "the filter's spectrum needs");
}

TEST_CASE("Callbacks that leave no local memory are named in the refusal") {
  const Transform transform{.shape = {4096}, .load_callback = Callback{"get", "", 40000}};
  expect_error([&] { outline(transform, {.profile = "gpu"}); }, ErrorCode::does_not_fit,
               "the callbacks ask for 40000");
}

// Trying every grouping of the axes before it would take hours.
TEST_CASE("A last axis that cannot meet the cap is refused at the highest rank") {
  Transform transform{.shape = std::vector<std::size_t>(max_rank, 2), .placement = in_place};
  transform.shape.back() = 8191;
  expect_error([&] { outline(transform, {.max_scratch_bytes = 0, .profile = "gpu"}); },
               ErrorCode::does_not_fit, "needs scratch");
}

TEST_CASE("The strides of a halved axis of length 1 cost no scratch") {
  const Transform transform{.shape = {1},
                            .batch = 8,
                            .kind = Kind::real_to_complex,
                            .placement = in_place,
                            .input = {{0}, 2},
                            .output = {{7}, 1}};
  CHECK(outline(transform, {.profile = "gpu"}).scratch_bytes == 0);
}

TEST_CASE("The longest length and the highest rank have plans") {
  Planner planner(named_profile(each_profile()), no_cap);
  const std::vector<std::size_t> twos(max_rank, 2);
  for (const Transform& transform :
       {Transform{.shape = {as_size(max_elements)}, .placement = in_place},
        Transform{.shape = twos}, Transform{.shape = twos, .kind = Kind::complex_to_real},
        Transform{.shape = twos, .kind = Kind::dct2}}) {
    INFO(planner.profile().name << ": " << describe(transform));
    CHECK(kernels_fit(solve(planner, transform), planner.profile()));
  }
}

}  // namespace fftsmith::test
