#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {
namespace {

void expect_within(const Outline& outline, std::size_t group_size, std::size_t local_bytes) {
  for (const StepOutline& step : outline.steps) {
    CHECK(step.group_size <= group_size);
    CHECK(step.local_bytes <= local_bytes);
  }
}

}  // namespace

TEST_CASE("Plans keep within lowered limits") {
  using Limits = std::pair<std::size_t, std::size_t>;
  const auto [items, bytes] = GENERATE(Limits{1, 16384}, Limits{32, 1024}, Limits{256, 1 << 30});
  const Options options{
      .schedule = Schedule::cooperative, .max_local_bytes = bytes, .max_group_size = items};
  const Plan plan = expect_right({{.shape = {256}, .batch = 5}, options});
  CHECK(plan.outline().schedule == Schedule::cooperative);
  expect_within(plan.outline(), items, bytes);
}

TEST_CASE("Vector lanes can be forced on any device, with little local memory") {
  const Plan plan =
      expect_right({{.shape = {64}, .batch = 5},
                    {.schedule = Schedule::lanes, .profile = "gpu", .max_local_bytes = 1024}});
  CHECK(plan.outline().schedule == Schedule::lanes);
  expect_within(plan.outline(), 256, 1024);
}

TEST_CASE("A kernel that allows fewer items than planned is planned again") {
  // NVIDIA's driver gives one answer for every kernel, so the library does not ask it.
  const bool is_asked = device().getInfo<CL_DEVICE_VENDOR>().find("NVIDIA") == std::string::npos;
  const Problem problem{{.shape = {1024}, .batch = 9}, {.profile = "gpu"}};
  const StepOutline first = outline(device(), problem.transform, problem.options).steps.front();
  Spy spy;
  spy.kernel_group_limit = first.group_size / 2;
  expect_within(expect_right(problem).outline(),
                is_asked ? spy.kernel_group_limit : first.group_size, 32768);
}

TEST_CASE("Groups that pass the limit of a launch lie in rows") {
  Options options = each_tiny_profile();
  options.only_direction = forward;
  options.max_scratch_bytes = 0;
  // In place, a group that ran twice would spoil the result. The second has every permutation.
  const Transform transform =
      GENERATE(Transform{.shape = {8}, .batch = 4099, .placement = in_place},
               Transform{.shape = {18}, .batch = 1031, .placement = in_place});
  if (transform.shape.front() == 18) options.split_threshold = 6;
  const Plan plan = expect_right({transform, options});
  for (const StepOutline& step : plan.outline().steps)
    CHECK_THAT(step.source, ContainsSubstring("get_group_id(1)"));
}

TEST_CASE("A conversion's groups lie in rows too") {
  const Plan plan = expect_right(
      {{.shape = {301, 290},
        .axes = Axes::none(),
        .output = {GENERATE(std::vector<std::ptrdiff_t>{1, 301}, std::vector<std::ptrdiff_t>{})}},
       {.only_direction = forward, .profile = "tiny-gpu"}});
  CHECK_THAT(plan.outline().steps.at(0).source, ContainsSubstring("get_group_id(1)"));
}

TEST_CASE("Kernels are strict OpenCL C 1.2 and declare the local memory that was planned") {
  Options options = each_schedule();
  const Transform transform = GENERATE(
      Transform{.shape = {2942, 2942}, .kind = Kind::real_to_complex, .precision = float64},
      Transform{.shape = {18}, .placement = in_place},
      Transform{.shape = {6},
                .kind = Kind::real,
                .input = {.type = Scalar::float16},
                .filter = Filter{{3}}},
      Transform{.shape = {70}, .axes = Axes::none(), .output = {.type = Scalar::int8}},
      Transform{.shape = {70, 90}, .axes = Axes::none(), .output = {{1, 70}}});
  if (transform.placement == in_place) {
    options.max_scratch_bytes = 0;
    options.split_threshold = 6;
  }
  const Outline planned = outline(device(), transform, options);
  for (const StepOutline& step : planned.steps) {
    CAPTURE(step.summary);
    const cl::Program program(context(), step.source);
    CHECK(clBuildProgram(program(), 0, nullptr, "-cl-std=CL1.2 -Werror", nullptr, nullptr) == 0);
    INFO(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device()));
    const cl::Kernel kernel(program, step.kernel.c_str());
    const cl_ulong declared = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device());
    // A driver may round up, and add a few bytes of its own.
    CHECK(declared >= step.local_bytes);
    CHECK(declared <= step.local_bytes + 128);
  }
}

}  // namespace fftsmith::test
