// Measuring bakes. The lengths are so short that the search ends by itself, so no test is timed.

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "tests/runtime/fixture.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

/// Edits the source of each kernel on its way to the driver.
std::function<void(std::string&)> tamper;

Options measuring() {
  return {.schedule = Schedule::lanes,
          .effort = Effort::measure,
          .budget_seconds = std::numeric_limits<double>::infinity(),
          .tuning = std::make_shared<Tuning>(),
          .default_tuning = false};
}

/// The trials that a bake logs.
struct Trials {
  int timed = 0;
  std::string failures;

  explicit Trials(const std::function<void()>& bake) {
    const Folder folder;
    const fs::path path = folder.path / "log";
    setenv("FFTSMITH_TUNING_LOG", path.c_str(), 1);
    bake();
    unsetenv("FFTSMITH_TUNING_LOG");
    std::ifstream log(path);
    for (std::string line; std::getline(log, line);) {
      if (line.find("\"microseconds\"") != std::string::npos) ++timed;
      if (line.find("\"failure\"") != std::string::npos) failures += line;
    }
  }
};

}  // namespace

TEST_CASE("A measuring bake is right, tells its progress, and leaves records that replay it") {
  Problem problem{.transform = {.shape = {6}, .batch = 3}, .options = measuring()};
  std::vector<double> progress;
  problem.options.progress = [&](double done) { progress.push_back(done); };
  std::string source;
  const Trials trials([&] { source = expect_right(problem).outline().steps.at(0).source; });
  CHECK(trials.timed > 1);
  CHECK(trials.failures == "");
  CHECK(std::ranges::is_sorted(progress));
  CHECK((progress.front() >= 0 && progress.back() == 1));

  CHECK(problem.options.tuning->size() > 0);
  problem.options.effort = Effort::estimate;
  CHECK(outline(device(), problem.transform, problem.options).steps.at(0).source == source);
}

TEST_CASE("A candidate is dropped if it stores one wrong value, or does not compile") {
  // The batch is typical of its class, so the search starts from the usual kernel.
  const Transform transform{.shape = {6}, .batch = 16, .input = {.strides = {2}}};
  const std::string usual = outline(device(), transform, measuring()).steps.at(0).source;
  const std::size_t begin = usual.find("typedef");
  const std::string functions = usual.substr(begin, usual.find("__kernel") - begin);
  const bool compiles = GENERATE(true, false);
  tamper = [&](std::string& source) {
    if (source.find("// Radix ") == std::string::npos ||
        source.find(functions) != std::string::npos)
      return;
    source.insert(source.rfind('}'), compiles ? "out[17].x += 0.001f;" : "?");
  };
  const Trials trials([&] {
    CHECK(bake(context(), device(), transform, measuring()).outline().steps.at(0).source == usual);
  });
  tamper = {};
  CHECK(trials.timed == 1);
  CHECK_THAT(trials.failures, ContainsSubstring(compiles ? "results differ" : "does not compile"));
}

TEST_CASE("Candidates pass whatever the layout, type, callback or filter") {
  const std::vector<Transform> transforms{
      {.shape = {4}, .batch = 3, .kind = Kind::complex_to_real, .placement = in_place},
      {.shape = {4},
       .batch = 2,
       .input = {.strides = {-3}, .type = Scalar::uint8, .scale = 1e30},
       .output = {.planar = true, .type = Scalar::float16}},
      // It would fault without the user's data.
      {.shape = {4},
       .precision = float64,
       .input = {.planar = true},
       .load_callback =
           Callback{"get",
                    "double2 get(__global void* re, __global void* im, uint index, "
                    "__global void* data) { return ((__global double2*)data)[index]; }"}},
      {.shape = {4}, .filter = Filter{.shape = {3}, .mode = ConvolutionMode::circular}}};
  for (std::size_t index = 0; index < transforms.size(); ++index) {
    INFO(index);
    const Trials trials([&] { bake(context(), device(), transforms[index], measuring()); });
    CHECK(trials.timed > 1);
    CHECK(trials.failures == "");
  }
}

TEST_CASE("A budget that is no time is refused, and what progress throws ends the bake") {
  Options options = measuring();
  const Transform transform{.shape = {6}, .batch = 3};
  options.progress = [](double /*done*/) { throw std::out_of_range("enough"); };
  CHECK_THROWS_AS(bake(context(), device(), transform, options), std::out_of_range);
  CHECK(options.tuning->size() == 0);
  for (const double seconds : {-1.0, std::nan("")}) {
    options.budget_seconds = seconds;
    expect_error(ErrorCode::invalid_argument, "budget",
                 [&] { bake(context(), device(), transform, options); });
  }
}

}  // namespace fftsmith::test

// Stands between the library and the driver.
extern "C" __attribute__((visibility("default"))) cl_program clCreateProgramWithSource(
    cl_context context, cl_uint count, const char** strings, const size_t* lengths,
    cl_int* errcode_ret) {
  const auto real = reinterpret_cast<decltype(&clCreateProgramWithSource)>(
      dlsym(RTLD_NEXT, "clCreateProgramWithSource"));
  if (!fftsmith::test::tamper) return real(context, count, strings, lengths, errcode_ret);
  std::string source = strings[0];
  fftsmith::test::tamper(source);
  const char* text = source.c_str();
  return real(context, 1, &text, nullptr, errcode_ret);
}
