#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <random>

#include "fftsmith/fftsmith.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/tune_jobs.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

using Json = nlohmann::json;

constexpr const char* footer =
    R"(Tune at the batch that you will run: a record serves batches within a factor of two, or all that
fill the device. Records are added to the file after each shape.

Examples:
  fftsmith tune 1000 1080x1920 --real --batch 64 --tuning mine.json
  fftsmith tune 2^16 2^20 2^24 --input-size 512MiB --jobs 3 --tuning mine.json
  fftsmith tune --import theirs.json --tuning mine.json
  fftsmith tune --random 30 --seed 1)";

struct Settings {
  std::vector<Shape> shapes{};
  std::size_t random = 0;
  std::size_t seed = 1;
  std::optional<std::size_t> input_bytes{};
  bool has_batch = false;
  std::string device{};
  Request request{};
  std::string file{};
  std::vector<std::string> imports{};
  std::string export_file{};
  std::size_t jobs = 1;
  bool json = false;
};

/// From 16 to 2^20, evenly in the logarithm. Every other one has no prime factor above 13.
std::vector<Shape> random_shapes(std::size_t count, std::size_t seed) {
  std::mt19937 random(static_cast<std::uint32_t>(seed));
  std::vector<Shape> shapes;
  while (shapes.size() < count) {
    auto length = static_cast<std::size_t>(std::exp2(4 + std::ldexp(random(), 4 - 32)));
    while (shapes.size() % 2 == 0 && !is_smooth(length)) ++length;
    shapes.push_back({length});
  }
  return shapes;
}

Problem problem_for(const Settings& settings, const Shape& shape, const DeviceInfo& device) {
  Problem problem = settings.request.for_shape(shape);
  if (is_conversion(problem.transform))
    throw std::invalid_argument("a conversion has nothing to tune");
  problem.options.effort = Effort::measure;
  if (settings.random > 0) problem.options.default_tuning = false;
  // This also refuses a bad shape before any time is spent.
  const Outline planned = outline(device.id, problem.transform, problem.options);
  if (settings.input_bytes || (settings.random > 0 && !settings.has_batch)) {
    problem.transform.batch = std::max<std::size_t>(
        settings.input_bytes.value_or(device.usual_input_bytes()) / planned.input_bytes, 1);
  }
  return problem;
}

Json records_of(const Tuning& tuning) { return Json::parse(tuning.to_json()).at("records"); }

/// Tunes one problem, saves the records, and returns its row of the table.
Json tune(const Settings& settings, Problem problem, const cl::Context& context,
          const DeviceInfo& device) {
  const auto tuning = std::make_shared<Tuning>();
  if (!settings.file.empty() && settings.random == 0) tuning->load(settings.file);
  const Json before = records_of(*tuning);
  problem.options.tuning = tuning;
  problem.options.caller_scratch = true;
  const Plan plan = bake(context, device.id, problem.transform, problem.options);
  if (!settings.file.empty()) tuning->save(settings.file);

  for (const Json& record : records_of(*tuning)) {
    if (!record.contains("transform") || std::ranges::count(before, record) > 0) continue;
    return {{"device", device.name},
            {"shape", problem.transform.shape},
            {"batch", problem.transform.batch},
            {"default_microseconds", record.at("baseline_microseconds")},
            {"tuned_microseconds", record.at("microseconds")},
            {"steps", plan.outline().steps.size()},
            {"scratch_bytes", plan.scratch_bytes()}};
  }
  throw std::runtime_error("the measurement left no new record");
}

/// Tunes the shapes whose number is `job` modulo the number of jobs.
void work(const Settings& settings, std::size_t job, Progress* progress, const Report& report) {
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
    report(row.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

double gain_of(const Json& row) {
  return row.at("default_microseconds").get<double>() / row.at("tuned_microseconds").get<double>();
}

void print_row(const Json& row, bool is_first) {
  constexpr const char* columns = "{:<16}{:>10}{:>14}{:>12}{:>8}{:>7}{:>11}\n";
  if (is_first) {
    fmt::print("{}\n", row.at("device").get<std::string>());
    fmt::print(columns, "shape", "batch", "default (us)", "tuned (us)", "gain", "steps", "scratch");
  }
  const auto time = [&](const char* name) {
    return fmt::format("{:.1f}", row.at(name).get<double>());
  };
  fmt::print(columns, format_shape(row.at("shape")), row.at("batch").dump(),
             time("default_microseconds"), time("tuned_microseconds"),
             fmt::format("{:.2f}x", gain_of(row)), row.at("steps").dump(),
             format_bytes(row.at("scratch_bytes")));
  flush_output();
}

void print_summary(const Settings& settings, const std::map<std::size_t, Json>& rows) {
  Json results = Json::array();
  double logarithms = 0;
  for (const auto& [index, row] : rows) {
    results.push_back(row);
    logarithms += std::log(gain_of(row));
  }
  const double mean = std::exp(logarithms / static_cast<double>(rows.size()));
  if (settings.json)
    return fmt::print("{}\n", Json{{"results", results}, {"mean_gain", mean}}.dump(2));
  fmt::print("The default takes {:.3f}x the tuned time, as a geometric mean of {}.\n", mean,
             counted(rows.size(), "shape"));
  if (settings.file.empty()) fmt::print("No records were kept; --tuning names a file for them.\n");
}

void tune_shapes(const Settings& settings) {
  std::map<std::size_t, Json> rows;
  // Its thread must not start before the jobs have.
  std::optional<Progress> progress;
  const Report take = [&](const std::string& line) {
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
    succeeded = run_tuning_jobs(
        std::min(settings.jobs, settings.shapes.size()),
        [&](std::size_t job, const Report& report) { work(settings, job, nullptr, report); }, take);
  }
  progress.reset();
  if (!succeeded) throw CLI::RuntimeError(1);
  print_summary(settings, rows);
}

void export_records(const Settings& settings) {
  const std::string device = choose_device(settings.device).name;
  Tuning all;
  all.load(settings.file);
  Json document = Json::parse(all.to_json());
  std::erase_if(document.at("records").get_ref<Json::array_t&>(),
                [&](const Json& record) { return record.value("device", Json()) != device; });
  Tuning own;
  own.merge_json(document.dump());
  own.save(settings.export_file);
  if (!settings.json) fmt::print("Exported {} of {}.\n", counted(own.size(), "record"), device);
}

void run(Settings settings) {
  const bool uses_defaults =
      settings.request.problem.options.default_tuning && settings.random == 0;
  const char* const usual_file = std::getenv("FFTSMITH_TUNING");
  if (settings.file.empty() && uses_defaults && usual_file != nullptr) settings.file = usual_file;
  const bool moves_records = !settings.imports.empty() || !settings.export_file.empty();
  if (moves_records && settings.file.empty()) throw CLI::RequiredError("--tuning");
  if (settings.random > 0) settings.shapes = random_shapes(settings.random, settings.seed);
  if (settings.shapes.empty() && !moves_records)
    throw CLI::RequiredError("One of SHAPE, --random, --import and --export");

  // A damaged file shows here once, and not in every job.
  if (std::filesystem::is_regular_file(settings.file)) Tuning().load(settings.file);
  Tuning imported;
  for (const std::string& path : settings.imports) imported.load(path);
  if (!settings.imports.empty()) {
    imported.save(settings.file);
    if (!settings.json) fmt::print("Imported {}.\n", counted(imported.size(), "record"));
  }
  if (!settings.shapes.empty()) tune_shapes(settings);
  if (!settings.export_file.empty()) export_records(settings);
}

void add_search_flags(CLI::App& command, Settings& settings) {
  Options& options = settings.request.problem.options;
  CLI::Option* const shapes = add_shapes(command, settings.shapes);
  CLI::Option* const random =
      add_parsed(command, "--random", "COUNT", "Random lengths instead, planned without records",
                 settings.random, parse_positive)
          ->excludes(shapes);
  add_parsed(command, "--seed", "N", "Of the random lengths (default: 1)", settings.seed,
             parse_count)
      ->needs(random);
  add_parsed(command, "--input-size", "BYTES",
             "What the batch fills (with --random: 512MiB on a GPU, else 64MiB)",
             settings.input_bytes, parse_bytes);
  add_parsed(command, "--budget", "SECONDS",
             fmt::format("For each shape (default: {})", options.budget_seconds),
             options.budget_seconds, parse_seconds);
  add_parsed(command, "--jobs", "N",
             "Processes that compile at once and time in turns (default: 1)", settings.jobs,
             parse_positive);
  command.add_flag("--json", settings.json, "Print JSON instead of the table");
}

void add_record_flags(CLI::App& command, Settings& settings) {
  for (CLI::Option* option : {
           command.add_option(
               "--tuning", settings.file,
               "Start from these records and add to them (default: FFTSMITH_TUNING)"),
           command
               .add_option("--import", settings.imports,
                           "First merge this file in; may be repeated")
               ->allow_extra_args(false),
           command.add_option("--export", settings.export_file,
                              "Last, merge the device's own records into this file"),
       }) {
    option->type_name("FILE")->group("Records");
  }
  add_no_default_tuning_flag(command, settings.request.problem.options)->group("Records");
}

}  // namespace

void add_tune_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("tune", "Find the fastest kernels for a device, and keep them in a file");
  const auto settings = std::make_shared<Settings>();
  add_device_flag(command, settings->device);
  add_search_flags(command, *settings);
  add_record_flags(command, *settings);
  add_kind_flags(command, settings->request);
  add_description_flags(command, settings->request);
  add_planner_flags(command, settings->request.problem.options);
  const CLI::Option* const batch = command.get_option("--batch")->excludes("--input-size");
  command.footer(footer);
  command.callback([settings, batch] {
    settings->has_batch = batch->count() > 0;
    run(*settings);
  });
}

}  // namespace fftsmith::tools
