// Profiles as files, and fitting one to times.

#include <nlohmann/json.hpp>

#include "fftsmith/tuning.hpp"
#include "generator/plan/choices.hpp"
#include "generator/program.hpp"
#include "generator/tuning/tuned_planner.hpp"
#include "os/process.hpp"
#include "tests/generator/support.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

using Json = nlohmann::json;

/// Every release must open this file whole.
const std::string first_version = FFTSMITH_PROFILE_FIXTURE;
const Transform thousands{.shape = {1000}, .batch = 100000};

std::string fixture_with(const char* changes) {
  Json profile = Json::parse(text_in(first_version));
  profile.merge_patch(Json::parse(changes));
  return profile.dump(1);
}

/// The log of a device that is the cost model of `truth`, and is taken for `believed`.
std::string log_of(const DeviceProfile& believed, const DeviceProfile& truth) {
  const CostModel device(truth);
  std::string log = print_trial_heading(believed, "gpu") + "\n";
  for (const std::size_t length : {24U, 60U, 128U, 243U, 500U, 1000U, 1009U, 2048U}) {
    for (const Kind kind : {Kind::complex, Kind::real_to_complex}) {
      const Transform transform{.shape = {length}, .batch = 100000, .kind = kind};
      const Geometry geometry = validate(transform);
      const Options options;
      Pipeline pipeline = TunedPlanner(transform, geometry, believed, options).plan().front();
      const Problem problem = kernels_of(pipeline).front()->problem;
      int count = 0;
      for_each_choice(shape_of(problem), believed,
                      [&](const KernelChoice& choice, const Workload&) {
                        if (count++ % 7 == 0)
                          log += print_trial({problem, choice}, believed,
                                             device.cycles(shape_of(problem), choice) / 1500) +
                                 "\r\n";
                      });
    }
  }
  return log;
}

}  // namespace

TEST_CASE("The first version of the profile format opens whole, and is planned with") {
  const Json opened = Json::parse(print_profile(named_profile(first_version)));
  const Json stored = Json::parse(text_in(first_version));
  for (const auto& field : stored.items()) CHECK(opened.at(field.key()) == field.value());
  CHECK(opened.at("shares_launches") == false);
  const Outline plan = outline(thousands, {.profile = first_version});
  CHECK(plan.device == "Example GPU");
  CHECK(plan.split_threshold == 2048);
  CHECK(plan.steps.at(0).group_size % 64 == 0);
}

TEST_CASE(
    "A profile may have a byte-order mark, CRLF, and fields that this release does not know") {
  const Folder folder;
  const std::string path = folder.file("mine.json");
  put(path,
      "\xEF\xBB\xBF" + fixture_with(R"({"note": {"a": [[1]]}, "costs": {"later.x": 2}})") + "\r\n");
  CHECK(to_json(outline(thousands, {.profile = path})) ==
        to_json(outline(thousands, {.profile = first_version})));
}

TEST_CASE("A profile that is wrong is refused by the field") {
  const Folder folder;
  const std::string path = folder.file("mine.json");
  const auto expect_refused = [&](const std::string& words) {
    expect_error([&] { outline(thousands, {.profile = path}); }, ErrorCode::invalid_argument,
                 words);
  };
  expect_refused("No such file");
  for (const auto& [changes, words] : std::vector<std::pair<const char*, const char*>>{
           {R"({"format": null})", "format"},
           {R"({"version": 2})", "newer fftsmith"},
           {R"({"warp_size": 0})", "\"warp_size\" must be a whole number from 1 to 1024"},
           {R"({"compute_units": 1.5})", "compute_units"},
           {R"({"local_bytes": "32K"})", "local_bytes"},
           {R"({"has_double": 1})", "true or false"},
           {R"({"max_launch_items": 1})", "max_launch_items"},
           {R"({"schedule": "fast"})", "cooperative, lanes or auto"},
           {R"({"costs": [1]})", "costs"},
           {R"({"costs": {"cooperative.copy": -1}})", "cooperative.copy"}}) {
    put(path, fixture_with(changes));
    expect_refused(words);
  }
  for (const std::string& text : {std::string("{"), std::string(), std::string(100000, '[')}) {
    put(path, text);
    expect_refused("no JSON object");
  }
  put(path, "{\n\"version\": 1,\n}");
  expect_refused("line 3");
}

TEST_CASE("A profile in the environment serves its own device only") {
  os::set_variable("FFTSMITH_PROFILE", first_version);
  CHECK(apply_options({.name = "Example GPU"}, {}).warp_size == 64);
  CHECK(apply_options({.name = "Another"}, {}).warp_size == 32);
  CHECK(apply_options({.name = "Example GPU"}, {.profile = "intel"}).warp_size == 16);
  os::set_variable("FFTSMITH_PROFILE", "");
}

TEST_CASE("Each coefficient of a built-in profile is one that its cost model asks for") {
  DeviceProfile profile = named_profile(each_profile());
  const std::map<std::string, double> given = std::exchange(profile.costs, {});
  // Options may force either schedule on a profile.
  std::map<std::string, double> known;
  for (const Schedule schedule : {Schedule::cooperative, Schedule::lanes}) {
    profile.schedule = schedule;
    known.merge(std::map(CostModel(profile).profile().costs));
  }
  CHECK(!known.empty());
  for (const auto& [name, value] : given) CHECK(known.contains(name));
}

TEST_CASE("A fit finds the costs of a device that differs from its profile") {
  const DeviceProfile believed = named_profile("gpu");
  DeviceProfile truth = believed;
  truth.operations_per_cycle = 16;
  truth.costs["cooperative.table_byte"] = 3;
  const std::string text = fit_profile(log_of(believed, truth));
  const Json marks = Json::parse(text)["fit"];
  CHECK(marks["shapes"] == 16);
  CHECK(marks["error_before"] > 1.15);
  CHECK(marks["error_after"] < 1.05);
  CHECK(marks["loss_after"] < marks["loss_before"]);
  const DeviceProfile found = parse_profile(text, "the fit");
  CHECK(found.operations_per_cycle < 40);
  CHECK(found.costs.at("cooperative.table_byte") > 1);
}

TEST_CASE("A log that cannot be fitted is refused by its line") {
  const DeviceProfile gpu = named_profile("gpu");
  const std::string heading = print_trial_heading(gpu, "gpu") + "\n";
  const std::string log = log_of(gpu, gpu);
  const Json trial =
      Json::parse(log.substr(heading.size(), log.find('\n', heading.size()) - heading.size()));
  const auto with = [&](const char* changes) {
    Json changed = trial;
    changed.merge_patch(Json::parse(changes));
    return heading + changed.dump();
  };
  for (const auto& [text, words] : std::vector<std::pair<std::string, const char*>>{
           {trial.dump(), "no profile comes before"},
           {heading + "{", "line 2"},
           {heading + print_trial_heading(gpu, "other"), "another device"},
           {with(R"({"microseconds": 1e-320})"), "cannot have run"},
           {with(R"({"kernel": {"precision": "half"}})"), "neither single nor double"},
           {with(R"({"kernel": {"lengths": []}})"), "cannot have run"},
           {with(R"({"choice": {"scheduler": "none"}})"), "cannot have run"}}) {
    expect_error([&text = text] { fit_profile(text); }, ErrorCode::invalid_tuning, words);
  }
  expect_error([] { fit_profile(""); }, ErrorCode::invalid_argument, "the log has 0");
  expect_error([&] { fit_profile(with("{}")); }, ErrorCode::invalid_argument, "the log has 1");
}

TEST_CASE("A fit has the log's last limits, and leaves out the kernels that pass them") {
  const DeviceProfile gpu = named_profile("gpu");
  DeviceProfile smaller = gpu;
  smaller.max_group_size = 64;
  const std::string log = log_of(gpu, gpu);
  const Json fitted = Json::parse(fit_profile(log + print_trial_heading(smaller, "gpu")));
  CHECK(fitted["max_group_size"] == 64);
  CHECK(fitted["fit"]["kernels"] < std::ranges::count(log, '\n') - 1);
}

}  // namespace fftsmith::test
