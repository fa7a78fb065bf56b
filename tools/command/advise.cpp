#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <memory>

#include "tools/command/advise_report.hpp"
#include "tools/command/commands.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/progress.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer = R"(Examples:
  fftsmith advise recommend 1021 --batch 10000
  fftsmith advise recommend 1081x1921 --real --max-growth 10 --allow-transpose --profile hopper
  fftsmith advise find 97x101x103 --count 8 --max-memory 2GiB --json
  fftsmith advise benchmark 1000x1000 --precision single --forward)";

constexpr const char* search_group = "Sizes";
constexpr const char* variant_group = "Variants (default: all)";

struct Settings {
  Shape shape;
  std::string device;
  Request request;
  SizeSearch search;
  VariantSearch variants;
  bool json = false;
};

double parse_percent(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const double percent = parse_real(text);
  if (percent < 0) throw std::invalid_argument("it must be 0 or more; --crop finds smaller sizes");
  return percent;
}

CLI::App& add_mode(CLI::App& advise, const std::string& name, const std::string& help,
                   Settings& settings) {
  CLI::App& command = *advise.add_subcommand(name, help);
  add_shape(command, settings.shape);
  add_device_flag(command, settings.device);
  command.add_flag("--json", settings.json, "Print JSON");
  return command;
}

void add_search_flags(CLI::App& command, Settings& settings) {
  SizeSearch& search = settings.search;
  for (CLI::Option* option : {
           add_parsed(command, "--count", "N", "How many sizes to list (default: 5)", search.count,
                      parse_positive),
           add_parsed(command, "--max-growth", "PERCENT",
                      "How many more points a size may have; with --crop, fewer",
                      search.max_growth_percent, parse_percent),
           command.add_flag("--crop", search.crop, "Smaller sizes instead of larger"),
           command.add_flag("--square", search.square, "One length for all transformed axes"),
           command.add_flag("--allow-transpose", search.allow_transpose, "Axes may change places"),
           add_parsed(command, "--max-memory", "BYTES",
                      "For data, scratch and tables; also finds the largest batch",
                      search.max_memory_bytes, parse_bytes),
       }) {
    option->group(search_group);
  }
  add_kind_flags(command, settings.request);
  add_axes_flags(command, settings.request);
  add_batch_flags(command, settings.request);
  add_planner_flags(command, settings.request.problem.options);
}

/// Two flags, of which each picks one value.
template <class Value>
void add_either(CLI::App& command, std::optional<Value>& target,
                const std::array<std::pair<std::string, Value>, 2>& flags) {
  const auto add = [&](const std::pair<std::string, Value>& flag) {
    return add_switch(command, "--" + flag.first, fmt::format("Only {} transforms", flag.first),
                      target, flag.second)
        ->group(variant_group);
  };
  CLI::Option* const first = add(flags[0]);
  add(flags[1])->excludes(first);
}

void add_variant_flags(CLI::App& command, Settings& settings) {
  VariantSearch& variants = settings.variants;
  add_precision_flag(command, settings.request);
  command.get_option("--precision")->group(variant_group);
  add_either(command, variants.real, {{{"complex", false}, {"real", true}}});
  add_either(command, variants.direction,
             {{{"forward", Direction::forward}, {"inverse", Direction::inverse}}});
  add_either(command, variants.placement,
             {{{"out-of-place", Placement::out_of_place}, {"in-place", Placement::in_place}}});
  add_parsed(command, "--batch", "N", "Instead of 1 and a batch that fills the device",
             variants.batch, parse_positive)
      ->group(variant_group);
  add_planner_flags(command, settings.request.problem.options);
}

/// Runs `time(context, options)` with a line of progress.
template <class Time>
std::vector<Advice> timed(const DeviceInfo& device, Options options, Time time) {
  Progress progress;
  options.progress = [&progress](double done) {
    progress.show(fmt::format("baking and timing, {:.0f}%", 100 * done));
  };
  options.progress(0);
  return time(cl::Context(cl::Device(device.id)), options);
}

void report(const Settings& settings, const Problem& problem, const std::string& device,
            const std::vector<Advice>& sizes) {
  if (settings.json) return print_advice_json(sizes);
  const std::string& profile = problem.options.profile;
  fmt::print("Sizes for the {}\non {}{}{}, best first:\n\n", describe(problem), device,
             device.empty() || profile.empty() ? "" : " as ",
             profile.empty() ? "" : "the profile " + profile);
  print_sizes(sizes, problem.transform);
}

void recommend(const Settings& settings) {
  const Problem problem = settings.request.for_shape(settings.shape);
  const std::optional<DeviceInfo> device = device_to_plan_for(settings.device, problem.options);
  report(settings, problem, device ? device->name : "",
         device ? recommend_sizes(device->id, problem.transform, settings.search, problem.options)
                : recommend_sizes(problem.transform, settings.search, problem.options));
}

void find(const Settings& settings) {
  const Problem problem = settings.request.for_shape(settings.shape);
  const DeviceInfo device = choose_device(settings.device);
  report(settings, problem, device.name,
         timed(device, problem.options, [&](const cl::Context& context, const Options& options) {
           return find_sizes(context, device.id, problem.transform, settings.search, options);
         }));
}

void benchmark(const Settings& settings) {
  VariantSearch variants = settings.variants;
  variants.precision = settings.request.precision;
  const DeviceInfo device = choose_device(settings.device);
  const std::vector<Advice> results =
      timed(device, settings.request.problem.options,
            [&](const cl::Context& context, const Options& options) {
              return benchmark_variants(context, device.id, settings.shape, variants, options);
            });
  if (settings.json) return print_advice_json(results);
  fmt::print("Variants of {} on {}, fastest first:\n\n", format_shape(settings.shape), device.name);
  print_variants(results);
}

}  // namespace

void add_advise_command(CLI::App& app) {
  CLI::App& advise = *app.add_subcommand("advise", "Find a fast size to pad or crop to");
  advise.footer(footer);
  require_subcommand(advise);
  const auto settings = std::make_shared<Settings>();
  Options& options = settings->request.problem.options;

  CLI::App& recommending =
      add_mode(advise, "recommend", "List the best nearby sizes, without timing", *settings);
  add_search_flags(recommending, *settings);
  recommending.callback([settings] { recommend(*settings); });

  CLI::App& finding =
      add_mode(advise, "find", "Recommend sizes, then time and rank them", *settings);
  add_search_flags(finding, *settings);
  add_bake_flags(finding, options);
  finding.callback([settings] { find(*settings); });

  CLI::App& benchmarking =
      add_mode(advise, "benchmark", "Time the variants of one exact size", *settings);
  add_variant_flags(benchmarking, *settings);
  add_bake_flags(benchmarking, options);
  benchmarking.callback([settings] { benchmark(*settings); });
}

}  // namespace fftsmith::tools
