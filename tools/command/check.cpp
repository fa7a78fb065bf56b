#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <stdexcept>

#include "tools/command/check_suites.hpp"
#include "tools/command/commands.hpp"
#include "tools/common/cuda.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/progress.hpp"

namespace fftsmith::tools {
namespace {

Range parse_range(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, "-");
  const Range range{parse_positive(ends.front()), parse_positive(ends.back())};
  if (ends.size() > 2 || range.first > range.last) {
    throw std::invalid_argument(fmt::format("{:?} is not a rising range such as 1-2048", text));
  }
  return range;
}

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "/");
  const Shard shard{parse_count(parts.front()), parse_count(parts.back())};
  if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count) {
    throw std::invalid_argument(fmt::format("{:?} is not I/N with I from 1 to N", text));
  }
  return shard;
}

constexpr Names<verify::Feature, 14> feature_names{{{"plain", verify::Feature::plain},
                                                    {"types", verify::Feature::types},
                                                    {"padding", verify::Feature::padding},
                                                    {"convolution", verify::Feature::convolution},
                                                    {"conversion", verify::Feature::conversion},
                                                    {"mixed", verify::Feature::mixed},
                                                    {"shifts", verify::Feature::shifts},
                                                    {"modes", verify::Feature::modes},
                                                    {"windows", verify::Feature::windows},
                                                    {"power", verify::Feature::power},
                                                    {"spectral", verify::Feature::spectral},
                                                    {"stft", verify::Feature::stft},
                                                    {"callbacks", verify::Feature::callbacks},
                                                    {"efforts", verify::Feature::efforts}}};
constexpr std::string_view every_feature =
    "plain,types,padding,convolution,conversion,mixed,shifts,modes,windows,power,spectral,stft,"
    "callbacks,efforts";

std::vector<verify::Feature> parse_features(std::string_view text) {
  return parse_words(text, feature_names);
}

/// A command that repeats the check of one problem.
std::string command_for(const Problem& problem, const CheckSettings& settings,
                        const DeviceInfo& device) {
  const Problem usual;
  std::string line = "fftsmith check " + to_arguments(problem);
  const auto add = [&line](std::string_view flag, std::uint64_t value, std::uint64_t otherwise) {
    if (value != otherwise) line += fmt::format(" --{} {}", flag, value);
  };
  if (verify::directions_of(problem) == std::vector{Direction::forward}) line += " --forward";
  if (problem.options.caller_scratch) line += " --caller-scratch";
  if (problem.on_device) line += " --on-device";
  if (problem.callbacks != CallbackForm::none)
    line += fmt::format(" --callbacks {}", name_of(problem.callbacks, callback_form_names));
  add("input-offset", problem.input_offset, usual.input_offset);
  add("output-offset", problem.output_offset, usual.output_offset);
  add("guard", problem.guard, usual.guard);
  add("seed", problem.seed, usual.seed);
  if (!settings.tuning_file.empty()) line += fmt::format(" --tuning {:?}", settings.tuning_file);
  return line + (settings.through_cuda ? " --cuda" : fmt::format(" --device {}", device.index));
}

/// Prints the failures as they come, and a summary.
void check(const CheckSettings& settings) {
  const DeviceInfo device =
      settings.through_cuda ? describe_cuda_device() : choose_device(settings.device);
  const verify::Suite whole = chosen_suite(settings, device);
  if (whole.size == 0) throw std::invalid_argument("these kinds and flags leave nothing to check");
  const verify::Suite suite = whole.shard(settings.shard.number - 1, settings.shard.count);
  Progress progress;
  std::size_t finished = 0;
  std::size_t passed = 0;
  double worst_error = 0;
  std::string worst_command;
  const auto start = [&](const Problem& problem) {
    const std::string command = command_for(problem, settings, device);
    if (settings.verbose) progress.print(command + '\n');
    progress.show(finished + 1, suite.size, command);
  };
  const auto finish = [&](const Problem& problem, const verify::Verdict& verdict) {
    const std::string command = command_for(problem, settings, device);
    ++finished;
    if (verdict.passed()) {
      ++passed;
    } else {
      progress.print(fmt::format("FAILED: {}\n  {}\n", command, fmt::join(verdict.faults, "\n  ")));
    }
    if (verdict.error > worst_error) worst_command = command;
    worst_error = std::max(worst_error, verdict.error);
  };
  verify::sweep(settings.through_cuda ? std::nullopt : std::optional(cl::Device(device.id)), suite,
                settings.jobs, {start, finish});
  progress.print(fmt::format("{} of {} passed on {}\n", passed, suite.size, device.name));
  if (worst_error > 0)
    progress.print(
        fmt::format("Worst error: {:.3g} of the bound, by {}\n", worst_error, worst_command));
  if (passed < suite.size) throw CLI::RuntimeError(1);
}

void add_sweep_flags(CLI::App& command, CheckSettings& settings) {
  verify::ProblemSpace& space = settings.space;
  CLI::Option* const shapes = add_shapes(command, settings.shapes);
  command.option_defaults()->group("Sweeps");
  CLI::Option* const lengths = add_parsed(command, "--lengths", "A-B", "Every length from A to B",
                                          settings.lengths, parse_range);
  CLI::Option* const random = add_parsed(command, "--random", "COUNT", "This many random problems",
                                         settings.random_count, parse_positive);
  lengths->excludes(shapes);
  random->excludes(shapes, lengths);
  add_parsed(command, "--max-length", "N",
             fmt::format("Of an axis (default: {})", space.max_length), space.max_length,
             parse_positive)
      ->needs(random);
  add_parsed(command, "--max-elements", "N", "Of shape times batch (default: 2^18 or --max-length)",
             space.max_elements, parse_positive)
      ->needs(random);
  command.add_flag("--smooth", space.smooth_only, "No prime factor above 13")->needs(random);
  space.features = parse_features(every_feature);
  add_parsed(command, "--features", "LIST", fmt::format("Any of {} (default: all)", every_feature),
             space.features, parse_features)
      ->needs(random);
  add_parsed(command, "--kinds", "LIST", "Any of complex, real, r2c, c2r, dct, dst, dct1 to dst4",
             space.kinds, parse_kinds)
      ->excludes("--real", "--dct", "--dst");
  add_parsed(command, "--seed", "N", "Of the data and the random problems (default: 1)",
             settings.request.problem.seed, parse_count);
  add_parsed(command, "--jobs", "N", "Threads (default: 1)", settings.jobs, parse_positive);
  add_parsed(command, "--shard", "I/N", "Only part I, from 1 to N, so that N processes can share",
             settings.shard, parse_shard);
  command.add_flag("--verbose", settings.verbose, "Print each problem's command before it runs");
}

void add_run_flags(CLI::App& command, CheckSettings& settings) {
  Problem& base = settings.request.problem;
  command.option_defaults()->group("Running");
  add_switch(command, "--forward", "Only the forward direction", base.options.only_direction,
             Direction::forward)
      ->excludes("--inverse");
  command.add_flag("--caller-scratch", base.options.caller_scratch,
                   "Supply the scratch, with guards around it");
  command.add_flag("--on-device", base.on_device,
                   "For huge sizes: make and check tones and impulses on the device");
  add_choice(command, "--callbacks", "FORM", "Add callbacks of the form memory or place",
             base.callbacks, callback_form_names)
      ->excludes("--on-device");
  add_offset_flags(command, base);
  add_parsed(command, "--guard", "N",
             fmt::format("Watched elements at both ends of a buffer (default: {})", base.guard),
             base.guard, parse_count);
}

/// Adds the flags that describe one problem, and returns them.
std::vector<CLI::Option*> add_single_problem_flags(CLI::App& command, Request& request) {
  const auto before = static_cast<std::ptrdiff_t>(command.get_options().size());
  add_description_flags(command, request);
  const std::vector<CLI::Option*> all = command.get_options();
  return {all.begin() + before, all.end()};
}

}  // namespace

void add_check_command(CLI::App& app) {
  const auto settings = std::make_shared<CheckSettings>();
  CLI::App* const command =
      app.add_subcommand("check", "Test a device's results against a reference on the host");
  add_device_flag(*command, settings->device);
  CLI::Option* const cuda = add_cuda_flag(*command, settings->through_cuda);
  add_kind_flags(*command, settings->request);
  std::vector<CLI::Option*> description = add_single_problem_flags(*command, settings->request);
  add_planner_flags(*command, settings->request.problem.options);
  add_bake_flags(*command, settings->request.problem.options);
  add_run_flags(*command, *settings);
  add_sweep_flags(*command, *settings);
  cuda->excludes("--on-device");
  for (const char* name : {"--input-offset", "--output-offset", "--on-device", "--callbacks"}) {
    description.push_back(command->get_option(name));
  }
  command->footer(
      "With no SHAPE and no sweep, runs a short self-test. Both directions are checked unless\n"
      "--forward or --inverse is given. Each failure prints a command that repeats it.\n\n"
      "  fftsmith check 1080x1920 --real --in-place\n"
      "  fftsmith check 1000 --real --filter 31 --mode same --input-type int16\n"
      "  fftsmith check 2^30 --on-device\n"
      "  fftsmith check --lengths 1-2048 --kinds complex,real --batch 3 --jobs 8\n"
      "  fftsmith check --random 500 --max-length 2^22 --seed 7");
  command->callback([command, settings, description] {
    for (const CLI::Option* const flag : description) {
      if (*flag && settings->shapes.empty() && !settings->lengths) {
        throw CLI::ValidationError(flag->get_name(), "needs a SHAPE or --lengths");
      }
    }
    settings->tuning_file = command->get_option("--tuning")->as<std::string>();
    check(*settings);
  });
}

}  // namespace fftsmith::tools
