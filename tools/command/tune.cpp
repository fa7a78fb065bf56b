#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "fftsmith/tuning.hpp"
#include "os/process.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/jobs.hpp"
#include "tools/command/tune.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/json.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(Tune at the batch that you will run: a record serves batches within a factor of two, or all that
fill the device. Records are added to the file after each shape.

Examples:
  fftsmith tune 1000 1080x1920 --real --batch 64 --tuning mine.json
  fftsmith tune 2^16 2^20 2^24 --input-size 512MiB --jobs 3 --tuning mine.json
  fftsmith tune --import theirs.json --tuning mine.json
  fftsmith tune --random 30 --seed 1)";

void import_records(const TuneSettings& settings) {
  // A damaged file shows here once, and not in every job.
  if (std::filesystem::is_regular_file(settings.file)) Tuning().load(settings.file);
  if (settings.imports.empty()) return;
  Tuning imported;
  for (const std::string& path : settings.imports) imported.load(path);
  imported.save(settings.file);
  if (!settings.json) fmt::print("Imported {}.\n", counted(imported.size(), "record"));
}

void export_records(const TuneSettings& settings) {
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

void run(TuneSettings settings) {
  const bool uses_defaults =
      settings.request.problem.options.default_tuning && settings.random == 0;
  if (settings.file.empty() && uses_defaults) settings.file = os::variable("FFTSMITH_TUNING");
  const bool moves_records = !settings.imports.empty() || !settings.export_file.empty();
  if (moves_records && settings.file.empty()) throw CLI::RequiredError("--tuning");
  if (settings.random > 0) settings.shapes = random_shapes(settings.random, settings.seed);
  if (settings.shapes.empty() && !moves_records)
    throw CLI::RequiredError("One of SHAPE, --random, --import and --export");

  if (!is_job()) import_records(settings);
  if (!settings.shapes.empty() && !tune_shapes(settings)) throw CLI::RuntimeError(1);
  if (!settings.export_file.empty()) export_records(settings);
}

void add_search_flags(CLI::App& command, TuneSettings& settings) {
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

void add_record_flags(CLI::App& command, TuneSettings& settings) {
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

void add_tune_command(CLI::App& app, const CommandLine& line) {
  CLI::App& command =
      *app.add_subcommand("tune", "Find the fastest kernels for a device, and keep them in a file");
  const auto settings = std::make_shared<TuneSettings>();
  settings->command_line = line;
  add_device_flag(command, settings->device);
  add_search_flags(command, *settings);
  add_record_flags(command, *settings);
  add_kind_flags(command, settings->request);
  add_description_flags(command, settings->request);
  add_limit_flags(command, settings->request.problem.options);
  const CLI::Option* const batch = command.get_option("--batch")->excludes("--input-size");
  command.footer(footer);
  command.callback([settings, batch] {
    settings->has_batch = batch->count() > 0;
    run(*settings);
  });
}

}  // namespace fftsmith::tools
