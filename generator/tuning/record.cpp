#include "generator/tuning/record.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "generator/model/fail.hpp"
#include "generator/schedule/schedulers.hpp"
#include "generator/tuning/record_json.hpp"

namespace fftsmith {
namespace {

constexpr const char* format_name = "fftsmith tuning";
constexpr int format_version = 1;
constexpr int max_depth = 16;
/// Keeps the parsed form of the largest file to some hundred megabytes.
constexpr std::size_t max_values = 2'000'000;

const Json& list_at(const Json& object, const char* name) {
  static const Json none = Json::array();
  const Json& list = object.contains(name) ? object.at(name) : none;
  if (!list.is_array() || list.size() > 64) throw std::out_of_range("no short list");
  return list;
}

std::vector<Int> counts_at(const Json& object, const char* name) {
  std::vector<Int> counts;
  for (const Json& value : list_at(object, name)) counts.push_back(count_from(value));
  return counts;
}

/// The scheduler goes without saying where it has the name of the record's schedule.
Json json_of(const KernelChoice& choice, const Json& schedule) {
  Json axes = Json::array();
  for (const Factoring& axis : choice.axes) {
    axes.push_back(without_unset({{"radices", axis.radices},
                                  {"rader_prime", axis.is_permuted() ? Json(axis.prime) : Json()},
                                  {"rader_radices", axis.rader_radices}}));
  }
  return without_unset(
      {{"scheduler",
        schedule == choice.scheduler->name() ? Json() : Json(choice.scheduler->name())},
       {"axes", axes},
       {"lines", choice.lines},
       {"group_size", choice.group_size},
       {"stage_in", choice.stage_in},
       {"stage_out", choice.stage_out}});
}

Decision decision_of(const Json& record) {
  try {
    if (record.contains("kernel")) return choice_from(record);
    KernelSet kernels;
    for (const Json& role : list_at(record, "kernels")) kernels.insert(role_from(role));
    return kernels;
  } catch (const std::exception&) {
    // It is kept for a release that can use it.
    return {};
  }
}

Record record_of(const Json& object) {
  const auto text_at = [&](const char* name) {
    return object.contains(name) && object.at(name).is_string() ? object.at(name).get<std::string>()
                                                                : std::string();
  };
  Record record{.text = one_line(object),
                .device = text_at("device"),
                .architecture = text_at("architecture"),
                .measured = text_at("measured")};
  if (const auto time = object.find("microseconds"); time != object.end() && time->is_number())
    record.microseconds = time->get<double>();
  if (!object.contains("kernel") && !object.contains("transform")) {
    // No record but its like takes the place of one of an unknown kind.
    record.key = record.text;
    return record;
  }
  Json key;
  for (const char* name : {"kernel", "transform", "schedule", "limits"}) {
    if (object.contains(name)) key[name] = object.at(name);
  }
  record.key = one_line(key);
  record.decision = decision_of(object);
  return record;
}

[[noreturn]] void refuse(const std::string& source, std::string_view cause) {
  fail(ErrorCode::invalid_tuning, "{} is damaged or holds no tuning records: {}", source, cause);
}

/// Measures the text before the parser builds anything of it.
void check_bounds(std::string_view text, const std::string& source) {
  if (text.size() > max_tuning_bytes)
    refuse(source, fmt::format("it is longer than {} bytes", max_tuning_bytes));
  int depth = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char next = text[i];
    // The parser would take it for the end, and a save would then drop the rest.
    if (next == '\0') refuse(source, "it holds a zero byte, as UTF-16 does; JSON is UTF-8");
    if (next == '"') in_string = !in_string;
    if (in_string) {
      i += next == '\\' ? 1 : 0;
      continue;
    }
    depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
    values += next == ',' || next == '[' || next == '{' ? 1 : 0;
    if (depth > max_depth) refuse(source, fmt::format("it nests more than {} deep", max_depth));
    if (values > max_values) refuse(source, fmt::format("it has more than {} values", max_values));
  }
}

Json parse_document(std::string_view text, const std::string& source) {
  check_bounds(text, source);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    refuse(source, fmt::format("it stops being JSON at byte {}", error.byte));
  } catch (const Json::exception&) {
    refuse(source, "a number is out of range");
  }
}

double to_nanoseconds(double microseconds) { return std::round(microseconds * 1000) / 1000; }

}  // namespace

Int count_from(const Json& value) {
  if (!value.is_number_unsigned() || value == 0 || value.get<std::uint64_t>() > 1 << 30)
    throw std::out_of_range("a count is out of range");
  return value.get<Int>();
}

KernelChoice choice_from(const Json& record) {
  const Json& object = record.at("choice");
  KernelChoice choice{.scheduler = scheduler_named(
                          object.value("scheduler", record.at("schedule")).get<std::string>()),
                      .lines = count_from(object.at("lines")),
                      .group_size = count_from(object.at("group_size")),
                      .stage_in = object.value("stage_in", false),
                      .stage_out = object.value("stage_out", false)};
  for (const Json& axis : list_at(object, "axes")) {
    choice.axes.push_back({counts_at(axis, "radices"),
                           axis.contains("rader_prime") ? count_from(axis.at("rader_prime")) : 0,
                           counts_at(axis, "rader_radices")});
  }
  return choice;
}

KernelRole role_from(const Json& kernel) {
  if (kernel.value("shares_launches", false)) return sharing_role();
  return {counts_at(kernel, "lengths"),    kernel.value("real", false),
          kernel.value("mirrored", false), kernel.value("convolves", false),
          kernel.value("twiddled", false), kernel.value("fused", false)};
}

Record make_record(const RecordKey& key, const Decision& decision, const Evidence& evidence) {
  Json object = Json::parse(key);
  if (const auto* choice = std::get_if<KernelChoice>(&decision)) {
    object["choice"] = json_of(*choice, object.at("schedule"));
  } else {
    for (const KernelRole& role : std::get<KernelSet>(decision))
      object["kernels"].push_back(to_json(role));
  }
  object["device"] = evidence.device;
  if (!evidence.architecture.empty()) object["architecture"] = evidence.architecture;
  object["measured"] = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  object["microseconds"] = to_nanoseconds(evidence.microseconds);
  object["baseline_microseconds"] = to_nanoseconds(evidence.baseline_microseconds);
  // By way of text, so that it is just what a file gives back.
  return record_of(Json::parse(one_line(object)));
}

std::vector<Record> parse_records(std::string_view text, const std::string& source) {
  Json document = parse_document(text, source);
  if (!document.is_object() || document["format"] != format_name)
    refuse(source, fmt::format(R"(its "format" is not "{}")", format_name));
  const Json& version = document["version"];
  if (!version.is_number_unsigned() || version == 0)
    refuse(source, R"(its "version" is not a positive integer)");
  if (version.get<std::uint64_t>() > format_version) {
    fail(ErrorCode::invalid_tuning,
         "{} has version {} of the tuning format and this release reads {}; use a newer fftsmith",
         source, version.get<std::uint64_t>(), format_version);
  }
  const Json& objects = document["records"];
  if (!objects.is_array() || !std::ranges::all_of(objects, &Json::is_object))
    refuse(source, R"(its "records" are not a list of objects)");
  std::vector<Record> records;
  for (const Json& object : objects) records.push_back(record_of(object));
  return records;
}

std::string print_records(const std::vector<Record>& records) {
  std::string text =
      fmt::format(R"({{"format": "{}", "version": {}, "records": [)", format_name, format_version);
  for (const Record& record : records)
    text += (&record == &records.front() ? "\n" : ",\n") + record.text;
  return text + "\n]}\n";
}

std::vector<Record> records_about(const RecordKey& key, std::string_view printed) {
  const Json whole = Json::parse(key);
  const std::string problem = one_line(whole.at(whole.contains("kernel") ? "kernel" : "transform"));
  std::vector<Record> records;
  for (std::size_t at = printed.find(problem); at != std::string_view::npos;
       at = printed.find(problem, at + 1)) {
    const std::size_t begin = printed.rfind('\n', at) + 1;
    const std::size_t end = printed.rfind('}', printed.find('\n', at)) + 1;
    records.push_back(record_of(Json::parse(printed.substr(begin, end - begin))));
  }
  return records;
}

std::string print_trial(const FftKernel& kernel, const DeviceProfile& profile,
                        const Outcome& outcome) {
  const KernelShape shape = shape_of(kernel.problem);
  Json described = to_json(shape);
  // The cost model asks this too. Records' keys must stay as they were stored.
  if (shape.in.shares_cache_set) described["in"]["shares_cache_set"] = true;
  if (shape.out.shares_cache_set) described["out"]["shares_cache_set"] = true;
  Json trial({{"kernel", described},
              {"schedule", name_of(profile.schedule)},
              {"choice", json_of(kernel.choice, name_of(profile.schedule))}});
  if (const auto* microseconds = std::get_if<double>(&outcome)) {
    trial["microseconds"] = to_nanoseconds(*microseconds);
  } else {
    trial["failure"] = std::get<std::string>(outcome);
  }
  return one_line(trial);
}

std::string print_trial_heading(DeviceProfile profile, const std::string& device) {
  profile.name = device;
  return one_line({{"profile", Json::parse(print_profile(profile))}});
}

}  // namespace fftsmith
