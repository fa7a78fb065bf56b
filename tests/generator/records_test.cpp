// Tuning records: their text and files, and what the planner makes of them.

#include <algorithm>
#include <array>
#include <future>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "fftsmith/tuning.hpp"
#include "os/process.hpp"
#include "tests/generator/support.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

using Json = nlohmann::json;
using Radices = std::vector<std::size_t>;

constexpr ErrorCode invalid = ErrorCode::invalid_tuning;
/// Every release must open this file whole.
const std::string first_version = FFTSMITH_TUNING_FIXTURE;
const Transform thousands{.shape = {1000}, .batch = 100000};
const Radices recorded_radices{4, 10, 25};

/// The fixture's record for `thousands`, or another by its place, with some fields changed.
Json record(const Json& changes = Json::object(), std::size_t place = 0) {
  Json found = Json::parse(text_in(first_version))["records"][place];
  found.merge_patch(changes);
  return found;
}

Json with_radices(const Radices& radices, const Json& changes = Json::object()) {
  Json changed = record(changes);
  changed["choice"]["axes"][0]["radices"] = radices;
  return changed;
}

std::string document_of(const std::vector<Json>& records) {
  return Json{{"format", "fftsmith tuning"}, {"version", 1}, {"records", records}}.dump();
}

std::shared_ptr<Tuning> tuning_of(const std::vector<Json>& records) {
  auto tuning = std::make_shared<Tuning>();
  tuning->merge_json(document_of(records));
  return tuning;
}

Options on_hopper(const std::vector<Json>& records) {
  return {.profile = "hopper", .tuning = tuning_of(records), .default_tuning = false};
}

Radices radices_of(const Transform& transform, const Options& options) {
  return outline(transform, options).steps.at(0).radices.at(0);
}

}  // namespace

TEST_CASE("The first version of the tuning format opens whole, and its records are used") {
  const auto tuning = std::make_shared<Tuning>();
  tuning->load(first_version);
  const Json kept = Json::parse(tuning->to_json())["records"];
  REQUIRE(tuning->size() == 4);
  for (std::size_t place = 0; place < 4; ++place)
    CHECK(std::ranges::count(kept, record(Json::object(), place)) == 1);

  Options options{.profile = "hopper", .tuning = tuning, .default_tuning = false};
  const StepOutline step = outline(thousands, options).steps.at(0);
  CHECK(step.radices.at(0) == recorded_radices);
  CHECK(step.transforms_per_group == 3);
  CHECK(step.group_size == 128);
  const Outline split = outline({.shape = {1 << 20}, .batch = 64}, options);
  CHECK(split.steps.at(0).lengths == Radices{512});
  CHECK(split.steps.at(1).lengths == Radices{2048});

  // The limit rules out Bluestein's algorithm, which the model would prefer.
  options.profile = "cpu";
  options.split_threshold = 256;
  const Transform real{
      .shape = {202}, .batch = 3, .kind = Kind::real_to_complex, .precision = Precision::float64};
  CHECK_THAT(outline(real, options).steps.at(0).summary, ContainsSubstring("4 x 5 x 5"));

  options.profile = "gpu";
  options.split_threshold.reset();
  CHECK(radices_of({.shape = {64}}, options) != Radices{2, 2, 16});
  options.max_group_size = 64;
  CHECK(radices_of({.shape = {64}}, options) == Radices{2, 2, 16});
}

TEST_CASE("A kernel's record serves every plan with that kernel, and no other") {
  Options options = on_hopper({record()});
  options.share_launches = false;
  CHECK(radices_of({.shape = {1000}, .batch = 9999, .placement = in_place}, options) ==
        recorded_radices);
  const Outline plane = outline({.shape = {256, 1000}, .batch = 64}, options);
  CHECK(std::ranges::count(plane.steps, std::vector<Radices>{recorded_radices},
                           &StepOutline::radices) == 1);

  CHECK(radices_of({.shape = {1000}, .batch = 10}, options) != recorded_radices);
  CHECK(radices_of({.shape = {1000}, .batch = 100000, .precision = Precision::float64}, options) !=
        recorded_radices);
  CHECK(radices_of(thousands, on_hopper({record({{"architecture", "amd"}})})) != recorded_radices);
  CHECK(radices_of(thousands, on_hopper({record({{"schedule", "lanes"}})})) != recorded_radices);
}

TEST_CASE("Records count in order: the options', the file's, the device's, the architecture's") {
  const Json own = with_radices({25, 4, 10}, {{"device", "hopper"}, {"measured", "2001"}});
  CHECK(radices_of(thousands, on_hopper({record(), own})) == Radices{25, 4, 10});
  const Json unfit = with_radices({25, 4}, {{"device", "hopper"}});
  CHECK(radices_of(thousands, on_hopper({record(), unfit})) == recorded_radices);

  const Folder folder;
  const std::string path = folder.file("records.json");
  put(path, document_of({own}));
  os::set_variable("FFTSMITH_TUNING", path);
  CHECK(radices_of(thousands, {.profile = "hopper"}) == Radices{25, 4, 10});
  CHECK(radices_of(thousands, {.profile = "hopper", .tuning = tuning_of({record()})}) ==
        recorded_radices);
  CHECK(radices_of(thousands, on_hopper({})) != Radices{25, 4, 10});
  tuning_of({with_radices({5, 8, 25}, {{"device", "hopper"}})})->save(path);
  CHECK(radices_of(thousands, {.profile = "hopper"}) == Radices{5, 8, 25});
  put(path, "{");
  expect_error([&] { outline(thousands, {.profile = "hopper"}); }, invalid, "records.json");
  os::set_variable("FFTSMITH_TUNING", "");
}

TEST_CASE("A choice that is wrong for its kernel or too large for the device is ignored") {
  const std::string usual = outline(thousands, on_hopper({})).steps.at(0).source;
  for (const char* choice :
       {R"({"axes": []})", R"({"axes": [{}]})", R"({"axes": [{"radices": [10, 10]}]})",
        R"({"axes": [{"radices": [1000]}]})", R"({"axes": [{"radices": [1, 10, 10, 10]}]})",
        R"({"axes": [{"radices": [-10, -10, 10]}]})", R"({"axes": [{"radices": [10, 10, 10.5]}]})",
        R"({"axes": [{"radices": [10, 10, 10]}, {"radices": [1]}]})",
        R"({"axes": [{"radices": [10, 20], "rader_prime": 5, "rader_radices": [4]}]})",
        R"({"lines": 0})", R"({"lines": 1000000000})", R"({"lines": 18446744073709551615})",
        R"({"group_size": 2048})", R"({"group_size": 33})", R"({"stage_in": "yes"})", "7"}) {
    INFO(choice);
    const Options options = on_hopper({record({{"choice", Json::parse(choice)}})});
    CHECK(outline(thousands, options).steps.at(0).source == usual);
    CHECK(options.tuning->size() == 1);
  }
  Options small = on_hopper({record()});
  small.max_local_bytes = 20000;
  CHECK(outline(thousands, small).steps.at(0).local_bytes <= 20000);
}

TEST_CASE("A record of a whole transform gives way to the scratch cap and the split threshold") {
  const Transform millions{.shape = {1 << 20}, .batch = 64};
  const Json with_scratch = record(Json::parse(R"({"kernels": [{"lengths": [2048]},
      {"lengths": [512], "twiddled": true}]})"),
                                   2);
  Options options = on_hopper({with_scratch});
  CHECK(outline(millions, options).scratch_bytes > 0);
  options.max_scratch_bytes = 0;
  CHECK(outline(millions, options).scratch_bytes == 0);

  const Json impossible = record(Json::parse(R"({"kernels": [{"lengths": [3]}]})"), 2);
  CHECK(to_json(outline(millions, on_hopper({impossible}))) ==
        to_json(outline(millions, on_hopper({}))));

  const Json needless = record(Json::parse(R"({"kernels": [{"lengths": [64], "mirrored": true},
      {"lengths": [64], "mirrored": true, "twiddled": true}], "transform": {"shape": [4096],
      "input": {"batch_stride": 4096}, "output": {"batch_stride": 4096}}})"),
                               2);
  Options splitting = on_hopper({needless});
  CHECK(outline({.shape = {4096}, .batch = 100000}, splitting).steps.size() == 1);
}

TEST_CASE("Merging keeps the later record, then the faster, in either order") {
  const Json later = record({{"measured", "2027-01-01T00:00:00Z"}, {"microseconds", 999}});
  const Json faster = record({{"microseconds", 1}});
  for (const Json& winner : {later, faster}) {
    const auto one = tuning_of({record()});
    const auto other = tuning_of({winner});
    other->merge(*one);
    one->merge(*other);
    one->merge(*one);
    CHECK(Json::parse(one->to_json())["records"] == Json::array({winner}));
    CHECK(one->to_json() == other->to_json());
  }
  CHECK(tuning_of({record(), record({{"device", "Another \"GPU\"\n"}})})->size() == 2);
}

TEST_CASE("Saving adds to a file, and keeps what this release does not know") {
  const Folder folder;
  const Json unknown{{"weather", "fine"}};
  const Json extended = record({{"kernel", {{"colour", "red"}}}, {"note", "mine"}});
  const std::string path = folder.file("records.json");
  put(path, "\xEF\xBB\xBF\r\n" + document_of({unknown, extended}) + "\r\n");
  tuning_of({record()})->save(path);

  const Json saved = Json::parse(text_in(path))["records"];
  for (const Json& one : {unknown, extended, record()}) CHECK(std::ranges::count(saved, one) == 1);
  CHECK(folder.files().size() == 1);
  CHECK(radices_of(thousands, on_hopper({unknown, extended})) != recorded_radices);
}

// Windows has no such permissions, and lets few users make links.
#ifndef _WIN32
TEST_CASE("Saving follows a link, and keeps the file's permissions") {
  const Folder folder;
  const std::string path = folder.file("records.json");
  put(path, "");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("records.json", folder.path / "link");
  tuning_of({record()})->save(folder.file("link"));

  CHECK(Json::parse(text_in(path))["records"] == Json::array({record()}));
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(folder.files().size() == 2);
}
#endif

TEST_CASE("Saves at one time lose no record") {
  const Folder folder;
  {
    std::array<std::future<void>, 8> savers;
    for (std::size_t saver = 0; saver < savers.size(); ++saver) {
      savers.at(saver) =
          std::async(std::launch::async,
                     [&, tuning = tuning_of({record({{"device", std::to_string(saver)}})})] {
                       tuning->save(folder.file("all.json"));
                     });
    }
  }
  Tuning all;
  all.load(folder.file("all.json"));
  CHECK(all.size() == 8);
}

TEST_CASE("A damaged or newer tuning file is named, and never overwritten") {
  const std::string whole = document_of({record()});
  const std::vector<std::pair<std::string, std::string>> cases{
      {whole.substr(0, whole.size() / 2), "stops being JSON"},
      {whole + std::string(1, '\0') + "more", "zero byte"},
      {"[1]", "\"format\""},
      {R"({"format": "fftsmith tuning", "version": "1", "records": []})", "\"version\""},
      {R"({"format": "fftsmith tuning", "version": 2})", "a newer fftsmith"},
      {R"({"format": "fftsmith tuning", "version": 1, "records": [3]})", "list of objects"},
      {"[1e999]", "out of range"},
      {std::string(100000, '['), "deep"},
      {"[" + std::string(2'000'001, ','), "values"},
      {std::string((16 << 20) + 1, ' '), "longer than"}};
  const Folder folder;
  const std::string path = folder.file("records.json");
  for (const auto& [text, cause] : cases) {
    put(path, text);
    const auto tuning = tuning_of({record()});
    expect_error([&] { tuning->load(path); }, invalid, cause);
    expect_error([&] { tuning->save(path); }, invalid, "records.json");
    CHECK((text_in(path) == text));
    CHECK(tuning->size() == 1);
  }
  expect_error([&] { Tuning().load(folder.file("none")); }, invalid, "No such file");
  expect_error([&] { Tuning().load(folder.file("")); }, invalid, "directory");
  expect_error([&] { Tuning().save(folder.file("")); }, invalid, "not a regular file");
  expect_error([&] { Tuning().save(folder.file("none/new.json")); }, invalid, "none/new.json");
  CHECK(folder.files().size() == 1);
}

TEST_CASE("Tuning text with random bytes changed is refused or planned with") {
  const std::string original = text_in(first_version);
  const std::string_view bytes = "0123456789-.e\"\\[]{},:tn \x80";
  std::mt19937 random(1);
  int planned = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = original;
    text[random() % 640] = bytes[random() % bytes.size()];
    const auto tuning = std::make_shared<Tuning>();
    try {
      tuning->merge_json(text);
    } catch (const Error& error) {
      REQUIRE(error.code() == invalid);
      continue;
    }
    const Radices radices =
        radices_of(thousands, {.profile = "hopper", .tuning = tuning, .default_tuning = false});
    REQUIRE(std::accumulate(radices.begin(), radices.end(), std::size_t{1}, std::multiplies{}) ==
            1000);
    ++planned;
  }
  CHECK(planned > 100);
}

}  // namespace fftsmith::test
