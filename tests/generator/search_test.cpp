// The tuner's search, on devices that are only formulas.

#include "generator/tuning/search.hpp"

#include <algorithm>
#include <random>

#include "generator/plan/choices.hpp"
#include "generator/plan/cost.hpp"
#include "generator/program.hpp"
#include "generator/tuning/candidates.hpp"
#include "generator/tuning/record_set.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

/// A kernel's time over the cost model's; 0 for one that gives wrong results.
using Quirk = std::function<double(const FftKernel&)>;

class Formula final : public Stopwatch {
 public:
  Formula(const DeviceProfile& profile, Quirk quirk, double noise)
      : model_(profile), quirk_(std::move(quirk)), noise_(1, 1 + noise) {}

  [[nodiscard]] std::size_t width() const override { return 3; }
  PipelineTiming start(const Pipeline& baseline) override { return time(baseline); }

  std::vector<std::optional<PipelineTiming>> try_out(
      const std::vector<Pipeline>& pipelines) override {
    std::vector<std::optional<PipelineTiming>> timings;
    for (const Pipeline& pipeline : pipelines) {
      const PipelineTiming timing = time(pipeline);
      timings.push_back(std::ranges::count(timing.steps, 0) > 0 ? std::nullopt
                                                                : std::optional(timing));
      ++trials;
    }
    return timings;
  }

  std::vector<std::pair<PipelineTiming, PipelineTiming>> compare(const Pipeline& one,
                                                                 const Pipeline& other,
                                                                 int rounds) override {
    std::vector<std::pair<PipelineTiming, PipelineTiming>> pairs(as_size(rounds));
    for (auto& pair : pairs) pair = {time(one), time(other)};
    return pairs;
  }

  PipelineTiming time(const Pipeline& pipeline) {
    PipelineTiming timing;
    for (const Step& step : pipeline.solution.steps) {
      const auto* shared = std::get_if<SharedLaunch>(&step);
      double cycles = 0;
      for (const FftKernel& kernel :
           shared ? shared->parts : std::vector{std::get<FftKernel>(step)})
        cycles += model_.cycles(shape_of(kernel.problem), kernel.choice) * quirk_(kernel);
      timing.steps.push_back(cycles / 2000 * noise_(random_));
      timing.total += timing.steps.back();
    }
    return timing;
  }

  int trials = 0;

 private:
  CostModel model_;
  Quirk quirk_;
  std::mt19937 random_{1};
  std::uniform_real_distribution<double> noise_;
};

struct Tuned {
  Pipeline before;
  /// As it is planned with the records.
  Pipeline after;
  std::vector<Finding> findings;
  int trials;
};

Tuned tune(const Transform& transform, const Quirk& quirk, int most_trials, double noise = 0) {
  const DeviceProfile profile = named_profile("hopper");
  const Geometry geometry = validate(transform);
  const Options options{.tuning = std::make_shared<Tuning>(), .default_tuning = false};
  TunedPlanner planner(transform, geometry, profile, options);
  Formula device(profile, quirk, noise);
  Tuned tuned{.before = planner.plan().front(), .after = {}, .findings = {}, .trials = 0};
  tuned.findings = search(planner, tuned.before, device, [&] {
    return device.trials < most_trials ? as_real(device.trials) / most_trials : 1;
  });
  tuned.trials = device.trials;
  for (const Finding& found : tuned.findings) {
    RecordSet::of(*options.tuning)
        .put(make_record(found.key, found.decision, {.device = profile.name}));
  }
  tuned.after = TunedPlanner(transform, geometry, profile, options).plan().front();
  if (noise == 0) CHECK(device.time(tuned.after).total == tuned.findings.back().microseconds);
  return tuned;
}

const KernelChoice& first_choice(const Pipeline& pipeline) {
  return std::get<FftKernel>(pipeline.solution.steps.front()).choice;
}

Int first_radix(const FftKernel& kernel) { return kernel.choice.axes.front().first_radix(); }

double as_modelled(const FftKernel& /*kernel*/) { return 1; }

const Transform thousands{.shape = {1000}, .batch = 100000};
const Transform millions{.shape = {1 << 20}, .batch = 64};

}  // namespace

TEST_CASE("The search finds a kernel that is not on the model's list, and its record replays it") {
  // The model lists radices in descending order only.
  const auto likes_ascending = [](const FftKernel& kernel) {
    const std::vector<Int>& radices = kernel.choice.axes.front().radices;
    return radices.front() < radices.back() ? 0.5 : 1;
  };
  const Tuned tuned = tune(thousands, likes_ascending, 60);
  const std::vector<Int>& radices = first_choice(tuned.after).axes.front().radices;
  CHECK(radices.front() < radices.back());
  CHECK(tuned.findings.back().microseconds < 0.6 * tuned.findings.back().baseline_microseconds);
}

TEST_CASE("The search finds other splits and strategies") {
  const auto dislikes = [](Int length) {
    return [length](const FftKernel& kernel) {
      return kernel.problem.axes.front().length == length ? 3.0 : 1.0;
    };
  };
  for (const Transform& transform : {millions, Transform{.shape = {1009}, .batch = 50000}}) {
    Pipeline usual = tune(transform, as_modelled, 0).before;
    const Int length = kernels_of(usual, true).front()->problem.axes.front().length;
    Tuned tuned = tune(transform, dislikes(length), 40);
    for (const FftKernel* kernel : kernels_of(tuned.after, true))
      CHECK(kernel->problem.axes.front().length != length);
  }
}

TEST_CASE("The search finds out whether steps should share a launch, and its record replays it") {
  const auto dislikes_sharing = [](const FftKernel& kernel) {
    return kernel.problem.shared ? 2.0 : 1.0;
  };
  const Tuned tuned = tune(millions, dislikes_sharing, 40);
  CHECK(tuned.before.solution.steps.size() < tuned.before.solution.sweeps());
  CHECK(tuned.after.solution.steps.size() == tuned.after.solution.sweeps());
}

TEST_CASE("The search takes scratch only for a large gain, and never splits a short line") {
  const auto likes_scratch = [](double ratio) {
    return
        [ratio](const FftKernel& kernel) { return kernel.problem.scratch_in_use > 0 ? ratio : 1; };
  };
  CHECK(tune(millions, likes_scratch(0.9), 40).after.solution.scratch_bytes == 0);
  const auto hates_one_kernel = [](const FftKernel& kernel) {
    return kernel.problem.axes.front().length == 1000 ? 100.0 : 1.0;
  };
  CHECK(tune(thousands, hates_one_kernel, 40).after.solution.steps.size() == 1);
}

TEST_CASE("A lone line that fills a CPU's lanes is offered no split") {
  const DeviceProfile profile = named_profile("cpu");
  const Transform line{.shape = {GENERATE(1024U, 4096U, 8000U)}};
  const Geometry geometry = validate(line);
  const Options options{.default_tuning = false};
  TunedPlanner planner(line, geometry, profile, options);
  const Pipeline usual = planner.plan().front();
  REQUIRE(std::holds_alternative<FusedKernel>(usual.solution.steps.front()));
  CHECK(planner.alternatives(usual).empty());
}

TEST_CASE("Neither a wrong kernel nor noise makes a winner") {
  const KernelChoice usual = first_choice(tune(thousands, as_modelled, 0).before);
  const auto others_are = [&](double ratio) {
    return [&usual, ratio](const FftKernel& kernel) { return kernel.choice == usual ? 1 : ratio; };
  };
  for (const Tuned& tuned :
       {tune(thousands, others_are(0), 60), tune(thousands, others_are(1.02), 200, 0.4)}) {
    CHECK(tuned.trials >= 60);
    CHECK(tuned.findings.size() == 1);
    CHECK(first_choice(tuned.after) == usual);
  }
}

TEST_CASE("The search keeps to its budget, and ends without one") {
  const auto likes_small = [](const FftKernel& kernel) { return as_real(first_radix(kernel)); };
  CHECK(tune(millions, likes_small, 0).trials == 0);
  const int trials = tune(millions, likes_small, 20).trials;
  CHECK((trials >= 20 && trials < 23));
  CHECK(tune(thousands, likes_small, 100000).trials < 1000);
}

TEST_CASE("The model's choices are all valid, and their neighbours keep to the device's limits") {
  const DeviceProfile profile = named_profile(GENERATE("hopper", "mali", "cpu", "tiny-gpu"));
  for (const Transform& transform : assorted_transforms(Precision::float32)) {
    INFO(profile.name << ": " << describe(transform));
    const Geometry geometry = validate(transform);
    const Options options{.default_tuning = false, .share_launches = false};
    Pipeline pipeline =
        TunedPlanner(transform, geometry, apply_options(profile, options), options).plan().front();
    if (std::holds_alternative<FusedKernel>(pipeline.solution.steps.front())) continue;
    FftKernel kernel = *kernels_of(pipeline).front();
    const KernelShape shape = shape_of(kernel.problem);
    int invalid = 0;
    for_each_choice(shape, profile, [&](const KernelChoice& choice, const Workload&) {
      invalid += is_valid_choice(shape, choice, profile) ? 0 : 1;
    });
    CHECK(invalid == 0);

    const std::vector<KernelChoice> nearby = neighbours(shape, kernel.choice, profile);
    for (std::size_t i = 0; i < nearby.size(); i += 3) {
      kernel.choice = nearby[i];
      const StepOutline step = emit(kernel, profile, {}).outline;
      CHECK(step.local_bytes <= as_size(profile.local_bytes));
      CHECK(step.group_size <= as_size(profile.max_group_size));
    }
  }
}

TEST_CASE("A key's records are found in printed text without parsing the others") {
  const Tuned tuned = tune(
      thousands, [](const FftKernel& kernel) { return as_real(first_radix(kernel)); }, 20);
  std::vector<Record> records;
  records.reserve(tuned.findings.size());
  for (const Finding& found : tuned.findings)
    records.push_back(make_record(found.key, found.decision, {.device = "one"}));
  REQUIRE(records.size() == 2);
  for (const Record& record : records) {
    const std::vector<Record> found = records_about(record.key, print_records(records));
    REQUIRE(found.size() == 1);
    CHECK(found.front().text == record.text);
  }
}

TEST_CASE("Each built-in record is found for its architecture") {
  const DeviceProfile profile = named_profile(GENERATE("hopper", "cpu"));
  CHECK_FALSE(built_in_source({.default_tuning = false}, profile));
  for (const Record& record : parse_records(built_in_text(profile.architecture), profile.name)) {
    INFO("Is the file as `fftsmith tune --import` writes it? " << record.text);
    CHECK(!std::holds_alternative<std::monostate>(record.decision));
    CHECK(std::ranges::count(built_in_source({}, profile)(record.key), record.decision) > 0);
  }
}

}  // namespace fftsmith::test
