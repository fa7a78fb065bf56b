// Tuning files that the released code wrote.

#include <nlohmann/json.hpp>

#include "fftsmith/outline.hpp"
#include "generator/tuning/record_set.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

using Json = nlohmann::json;

std::string path_of(const std::string& architecture) {
  return FFTSMITH_RELEASED_TUNING "/" + architecture + ".json";
}

/// Whether the record is of a kernel that alone transforms a large packed batch of complex lines.
bool is_of_plain_lines(const Json& record) {
  if (!record.contains("kernel")) return false;
  const Json& kernel = record["kernel"];
  const Json side{{"element_bytes", kernel["precision"] == "single" ? 8 : 16},
                  {"lines_adjoin", true},
                  {"neighbours", "along"},
                  {"run", kernel["lengths"][0]}};
  return kernel == Json{{"in", side},
                        {"out", side},
                        {"lengths", Json::array({side["run"]})},
                        {"lines", "many"},
                        {"precision", kernel["precision"]}};
}

}  // namespace

TEST_CASE("Released records: each loads, gives a decision, and is saved byte for byte") {
  const std::string path = path_of(GENERATE("hopper", "avx2"));
  Tuning tuning;
  tuning.load(path);
  CHECK(tuning.size() == Json::parse(text_in(path))["records"].size());
  for (const Record& record : RecordSet::of(tuning).all()) {
    CAPTURE(record.text);
    CHECK(!std::holds_alternative<std::monostate>(record.decision));
  }
  const Folder folder;
  tuning.save((folder.path / "saved.json").string());
  CHECK(text_in(folder.path / "saved.json") == text_in(path));
}

TEST_CASE("Released records: the planner still finds them by their keys") {
  const auto [architecture, profile] =
      GENERATE(table<std::string, std::string>({{"hopper", "hopper"}, {"avx2", "cpu"}}));
  const Options options{
      .profile = profile, .tuning = std::make_shared<Tuning>(), .default_tuning = false};
  options.tuning->load(path_of(architecture));
  const Json file = Json::parse(text_in(path_of(architecture)));
  int checked = 0;
  for (const Json& record : file["records"]) {
    if (!is_of_plain_lines(record) || record["choice"]["axes"][0].contains("rader_prime")) continue;
    CAPTURE(record.dump());
    const bool is_single = record["kernel"]["precision"] == "single";
    const std::size_t length = record["kernel"]["lengths"][0];
    const Transform lines{.shape = {length},
                          .batch = (std::size_t{1} << 26) / length,
                          .precision = is_single ? Precision::float32 : Precision::float64};
    const StepOutline step = outline(lines, options).steps.at(0);
    CHECK(Json(step.radices.at(0)) == record["choice"]["axes"][0]["radices"]);
    CHECK(step.group_size == record["choice"]["group_size"].get<std::size_t>());
    ++checked;
  }
  CHECK(checked > 0);
}

}  // namespace fftsmith::test
