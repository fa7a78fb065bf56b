// Kernels whose axes each have their own kind and links, and plans with several schedulers.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fftsmith/tuning.hpp"
#include "tests/runtime/fixture.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {

TEST_CASE("Small arrays are right in one kernel, whatever each axis needs") {
  const Options options{.only_direction = forward, .profile = GENERATE("gpu", "cpu")};
  for (const Transform& transform : std::vector<Transform>{
           // The last group has spare members.
           {.shape = {8, 8}, .batch = 1001, .kind = Kind::dct2},
           // A member takes several rounds, the last with spare lines.
           {.shape = {63, 47}, .batch = 70, .kind = Kind::dst1, .placement = in_place},
           {.shape = {5, 6, 4},
           .batch = 9,
           .kind = Kind::dct3,
           .input = {.shape = {3, 6, 3}},
           .output = {.shape = {5, 2, 4}}},
           {.shape = {64, 64}, .batch = 64, .input = {.shape = {48, 48}}},
           {.shape = {12, 10},
           .batch = 500,
           .kind = Kind::real_to_complex,
           .input = {.shape = {7, 9}},
           .output = {.shape = {11, 4}}}}) {
    CAPTURE(options.profile, transform.shape);
    CHECK(expect_right({transform, options}).outline().steps.size() == 1);
  }
}

TEST_CASE("Each kernel of a plan has its own scheduler") {
  const Folder folder;
  const std::string path = folder.path / "both.json";
  put(path, R"({"format": "fftsmith profile", "version": 1, "name": "both", "schedule": "auto"})");
  Problem problem{{.shape = {32, 32}},
                  {.only_direction = forward,
                   .profile = path,
                   .split_threshold = 32,
                   .tuning = std::make_shared<Tuning>()}};
  const auto record = [](const char* scheduler, const char* side) {
    return nlohmann::json::parse(fmt::format(
        R"({{"device": "both", "schedule": "auto",
             "kernel": {{"precision": "single", "lengths": [32], "lines": 32, "in": {1}, "out": {1}}},
             "choice": {{"scheduler": "{0}", "axes": [{{"radices": [8, 4]}}], "lines": 8,
                        "group_size": {2}, "stage_in": true, "stage_out": true}}}})",
        scheduler, side, scheduler == std::string("lanes") ? 1 : 32));
  };
  // Their twiddles are the same numbers in different orders.
  problem.options.tuning->merge_json(nlohmann::json{
      {"format", "fftsmith tuning"},
      {"version", 1},
      {"records",
       {record("lanes", R"({"neighbours": "across", "run": 32, "element_bytes": 8})"),
        record("cooperative",
               R"({"neighbours": "along", "run": 32, "element_bytes": 8, "lines_adjoin": true})")}}}
                                         .dump());
  const std::vector<StepOutline> steps = expect_right(problem).outline().steps;
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].group_size == 1);
  CHECK(steps[1].group_size == 32);
  CHECK(steps[1].radices == steps[0].radices);
}

TEST_CASE("A double is stored as the nearest integer, and on a tie as the even one") {
  const Plan plan =
      bake({{.shape = {1}, .batch = 4, .precision = float64, .output = {.type = Scalar::int64}},
            each_schedule()});
  const std::vector<double> values{0.5,          1.5,           -2.5,       -0.75,
                                   1234567890.6, -1234567890.4, 0x1p52 + 1, 0.49999999999999994};
  CHECK(apply<std::int64_t>(plan, forward, values) ==
        std::vector<std::int64_t>{0, 2, -2, -1, 1234567891, -1234567890,
                                  (std::int64_t{1} << 52) + 1, 0});
}

}  // namespace fftsmith::test
