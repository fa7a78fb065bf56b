#include "tools/command/tune.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <random>

#include "fftsmith/fftsmith.hpp"
#include "tools/command/jobs.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/json.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

Problem problem_for(const TuneSettings& settings, const Shape& shape, const DeviceInfo& device) {
  Problem problem = settings.request.for_shape(shape);
  if (is_conversion(problem.transform))
    throw std::invalid_argument("a conversion has nothing to tune");
  problem.options.effort = Effort::measure;
  if (settings.random > 0) problem.options.default_tuning = false;
  // This also refuses a bad shape before any time is spent.
  const Outline planned = outline(device.id, problem.transform, problem.options);
  if (settings.input_bytes || (settings.random > 0 && !settings.has_batch)) {
    problem.transform.batch = std::max<std::size_t>(
        settings.input_bytes.value_or(usual_input_bytes(device)) / planned.input_bytes, 1);
  }
  return problem;
}

/// Each has a mark, since a new record may equal the one that it replaces: a short kernel can take
/// the same time twice within a second.
std::shared_ptr<Tuning> marked_records_in(const std::string& path) {
  Tuning stored;
  if (!path.empty()) stored.load(path);
  Json document = Json::parse(stored.to_json());
  for (Json& record : document.at("records")) record["is_old"] = true;
  const auto marked = std::make_shared<Tuning>();
  marked->merge_json(document.dump());
  return marked;
}

Json without_marked_records(const Tuning& tuning) {
  Json document = Json::parse(tuning.to_json());
  std::erase_if(document.at("records").get_ref<Json::array_t&>(),
                [](const Json& record) { return record.contains("is_old"); });
  return document;
}

/// Tunes one problem, saves the records, and returns its row of the table.
Json tune(const TuneSettings& settings, Problem problem, const cl::Context& context,
          const DeviceInfo& device) {
  problem.options.tuning = marked_records_in(settings.random == 0 ? settings.file : "");
  problem.options.caller_scratch = true;
  const Plan plan = bake(context, device.id, problem.transform, problem.options);
  const Json found = without_marked_records(*problem.options.tuning);
  Tuning fresh;
  fresh.merge_json(found.dump());
  if (!settings.file.empty()) fresh.save(settings.file);

  for (const Json& record : found.at("records")) {
    if (!record.contains("transform")) continue;
    return {{"device", device.name},
            {"shape", problem.transform.shape},
            {"batch", problem.transform.batch},
            {"default_seconds", record.at("baseline_microseconds").get<double>() / 1e6},
            {"tuned_seconds", record.at("microseconds").get<double>() / 1e6},
            {"kernels", plan.outline().steps.size()},
            {"scratch_bytes", plan.scratch_bytes()}};
  }
  throw std::runtime_error("the measurement left no new record");
}

/// Tunes the shapes whose number is `job` modulo the number of jobs.
void work(const TuneSettings& settings, std::size_t job, Progress* progress,
          const LineSink& report) {
  const DeviceInfo device = choose_device(settings.device);
  std::map<std::size_t, Problem> problems;
  for (std::size_t index = job; index < settings.shapes.size(); index += settings.jobs)
    problems[index] = problem_for(settings, settings.shapes[index], device);
  // A file that cannot be written shows now, and not once the budget is spent.
  if (!settings.file.empty()) Tuning().save(settings.file);

  const cl::Context context{cl::Device(device.id)};
  for (auto& [index, problem] : problems) {
    if (progress != nullptr) {
      problem.options.progress = [&, number = index + 1, what = describe(problem)](double done) {
        progress->show(number, settings.shapes.size(),
                       fmt::format("{}: {:.0f}%", what, 100 * done));
      };
      problem.options.progress(0);
    }
    Json row = tune(settings, problem, context, device);
    row["index"] = index;
    if (progress != nullptr) progress->clear();
    report(format_json(row, -1));
  }
}

double gain_of(const Json& row) {
  return row.at("default_seconds").get<double>() / row.at("tuned_seconds").get<double>();
}

void print_row(const Json& row, bool is_first) {
  constexpr const char* columns = "{:<16}{:>10}{:>14}{:>12}{:>8}{:>9}{:>11}\n";
  if (is_first) {
    fmt::print("{}\n", row.at("device").get<std::string>());
    fmt::print(columns, "shape", "batch", "default (us)", "tuned (us)", "gain", "kernels",
               "scratch");
  }
  const auto microseconds = [&](const char* name) {
    return fmt::format("{:.1f}", 1e6 * row.at(name).get<double>());
  };
  fmt::print(columns, format_shape(row.at("shape")), row.at("batch").dump(),
             microseconds("default_seconds"), microseconds("tuned_seconds"),
             fmt::format("{:.2f}x", gain_of(row)), row.at("kernels").dump(),
             format_bytes(row.at("scratch_bytes")));
  flush_output();
}

void print_summary(const TuneSettings& settings, const std::map<std::size_t, Json>& rows) {
  Json results = Json::array();
  std::vector<double> gains;
  for (const auto& [index, row] : rows) {
    results.push_back(row);
    gains.push_back(gain_of(row));
  }
  const double mean = geometric_mean(gains).value_or(1);
  if (settings.json)
    return fmt::print("{}", format_json({{"results", results}, {"mean_gain", mean}}));
  fmt::print("The default takes {:.3f}x the tuned time, as a geometric mean of {}.\n", mean,
             counted(rows.size(), "shape"));
  if (settings.file.empty()) fmt::print("No records were kept; --tuning names a file for them.\n");
}

}  // namespace

std::vector<Shape> random_shapes(std::size_t count, std::size_t seed) {
  constexpr std::size_t most_shapes = 100'000;
  if (count > most_shapes)
    throw std::invalid_argument(fmt::format("--random takes at most {} shapes", most_shapes));
  std::mt19937 random(static_cast<std::uint32_t>(seed ^ (seed >> 32)));
  std::vector<Shape> shapes;
  while (shapes.size() < count) {
    auto length = static_cast<std::size_t>(std::exp2(4 + std::ldexp(random(), 4 - 32)));
    while (shapes.size() % 2 == 0 && !is_smooth(length)) ++length;
    shapes.push_back({length});
  }
  return shapes;
}

bool tune_shapes(const TuneSettings& settings) {
  std::map<std::size_t, Json> rows;
  std::optional<Progress> progress;
  const LineSink take = [&](const std::string& line) {
    Json row = Json::parse(line);
    if (progress) progress->clear();
    if (!settings.json) print_row(row, rows.empty());
    const std::size_t index = row.at("index");
    row.erase("index");
    rows[index] = row;
    if (settings.jobs == 1) return;
    (progress ? *progress : progress.emplace()).show(rows.size(), settings.shapes.size(), "tuning");
  };
  bool succeeded = true;
  if (settings.jobs == 1) {
    work(settings, 0, &progress.emplace(), take);
  } else {
    succeeded = run_jobs(
        settings.command_line, std::min(settings.jobs, settings.shapes.size()),
        [&](std::size_t job, const LineSink& report) { work(settings, job, nullptr, report); },
        take);
  }
  progress.reset();
  if (succeeded) print_summary(settings, rows);
  return succeeded;
}

}  // namespace fftsmith::tools
