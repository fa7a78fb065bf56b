// A plan depends on its arguments alone: not on earlier plans, other contexts or the locale.

#include <clocale>
#include <cstdlib>
#include <locale>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

std::string text_of(const Outline& outline) {
  std::string text = to_json(outline);
  for (const StepOutline& step : outline.steps) text += step.source;
  return text;
}

}  // namespace

TEST_CASE("Changing a description after baking gives a fresh plan and leaves the old one") {
  Problem problem{{.shape = {4}}, {.profile = "gpu"}};
  const Problem original = problem;
  const Plan first = expect_right(problem);
  problem.transform.output.strides = {2};
  expect_right(problem);
  problem.transform.batch = 3;
  expect_right(problem);
  problem.transform.forward_scale = 0.1;
  expect_right(problem);
  CHECK(first.transform().batch == 1);
  expect_passed(run_trial(queue(), first, original, forward));
}

TEST_CASE("Two contexts each get their own kernels") {
  const Problem problem = multi_pass_problem();
  const Plan first = expect_right(problem);
  expect_passed(run_trial({cl::Context(device()), device()}, problem));
  expect_passed(run_trial(queue(), first, problem, forward));
}

// CTest has pocl offer two devices. Elsewhere, this takes as many as the platform has.
TEST_CASE("The devices of one context each get their own kernels", "[devices]") {
  std::vector<cl::Device> devices;
  cl::Platform(device().getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const cl::Context shared(devices);
  const Problem problem = multi_pass_problem();
  for (const cl::Device& each : devices) {
    const Plan plan = fftsmith::bake(shared, each, problem.transform, problem.options);
    expect_passed(run_trial({shared, each}, plan, problem, forward));
  }
}

TEST_CASE("A plan keeps a sub-device alive") {
  if (device().getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < 2) return;
  const std::array<cl_device_partition_property, 3> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  cl::Device(device()).createSubDevices(singly.data(), &parts);
  const cl::Context own(parts.front());
  const auto references = [&] { return parts.front().getInfo<CL_DEVICE_REFERENCE_COUNT>(); };
  const cl::CommandQueue on_part(own, parts.front());
  const cl_uint before = references();
  const Problem problem = multi_pass_problem();
  const Plan plan = fftsmith::bake(on_part, problem.transform, problem.options);
  CHECK(references() > before);
  expect_passed(run_trial(on_part, plan, problem, forward));
}

TEST_CASE("A baked plan is the one that was outlined") {
  const Problem problem = multi_pass_problem();
  CHECK(text_of(bake(problem).outline()) ==
        text_of(outline(device(), problem.transform, problem.options)));
}

TEST_CASE("A decimal-comma locale changes no kernel text and is left alone") {
  const Problem problem{{.shape = {1024}, .batch = 9}, each_schedule()};
  const std::string usual = text_of(outline(device(), problem.transform, problem.options));

  setenv("LOCPATH", FFTSMITH_LOCALE_FOLDER, 1);
  const std::locale before = std::locale::global(std::locale("comma"));  // Sets C's locale too.
  CHECK(std::to_string(0.5) == "0,500000");
  CHECK(text_of(bake(problem).outline()) == usual);
  CHECK(std::locale().name() == "comma");
  CHECK(std::setlocale(LC_NUMERIC, nullptr) == std::string("comma"));
  std::locale::global(before);
}

}  // namespace fftsmith::test
