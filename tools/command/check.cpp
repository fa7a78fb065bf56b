#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <stdexcept>

#include "tools/command/check_report.hpp"
#include "tools/command/commands.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/verify/device_trial.hpp"
#include "tools/verify/random_problem.hpp"
#include "tools/verify/self_test.hpp"
#include "tools/verify/sweep.hpp"

namespace fftsmith::tools {
namespace {

struct Range {
  std::size_t first = 1;
  std::size_t last = 1;
};

/// Part `number`, from 1, of `count`.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

struct Settings {
  std::string device;
  Request request;
  /// Holds the offsets, the guard and the seed.
  verify::Problem base;
  bool forward_only = false;
  std::vector<Shape> shapes;
  std::optional<Range> lengths;
  std::optional<std::size_t> random_count;
  verify::ProblemSpace space;
  Shard shard;
  std::size_t jobs = 1;
  bool verbose = false;
};

// The flags' values.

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

constexpr Names<Kind, 21> kind_names{{
    {"complex", Kind::complex},     {"real", Kind::real_to_complex},
    {"r2c", Kind::real_to_complex}, {"real", Kind::complex_to_real},
    {"c2r", Kind::complex_to_real}, {"dct", Kind::dct1},
    {"dct1", Kind::dct1},           {"dct", Kind::dct2},
    {"dct2", Kind::dct2},           {"dct", Kind::dct3},
    {"dct3", Kind::dct3},           {"dct", Kind::dct4},
    {"dct4", Kind::dct4},           {"dst", Kind::dst1},
    {"dst1", Kind::dst1},           {"dst", Kind::dst2},
    {"dst2", Kind::dst2},           {"dst", Kind::dst3},
    {"dst3", Kind::dst3},           {"dst", Kind::dst4},
    {"dst4", Kind::dst4},
}};
constexpr std::string_view kinds_in_words = "complex, real, r2c, c2r, dct, dst, dct1 to dst4";

std::vector<Kind> parse_kinds(std::string_view text) { return parse_words(text, kind_names); }

constexpr Names<verify::Feature, 5> feature_names{{{"plain", verify::Feature::plain},
                                                   {"types", verify::Feature::types},
                                                   {"padding", verify::Feature::padding},
                                                   {"convolution", verify::Feature::convolution},
                                                   {"conversion", verify::Feature::conversion}}};
constexpr std::string_view every_feature = "plain,types,padding,convolution,conversion";

std::vector<verify::Feature> parse_features(std::string_view text) {
  return parse_words(text, feature_names);
}

// The problems that the flags select.

std::optional<Direction> only_direction(const Settings& settings) {
  if (settings.request.problem.direction == Direction::inverse) return Direction::inverse;
  return settings.forward_only ? std::optional(Direction::forward) : std::nullopt;
}

/// Those of --kinds, or else of --real, --dct or --dst, or else `otherwise`.
std::vector<Kind> chosen_kinds(const Settings& settings, std::string_view otherwise) {
  const Kind flagged = settings.request.problem.transform.kind;
  if (flagged != Kind::complex) return {flagged};
  std::vector<Kind> kinds = settings.space.kinds;
  if (kinds.empty()) kinds = parse_kinds(settings.request.real ? "real" : otherwise);
  if (const std::optional<Direction> only = only_direction(settings)) {
    std::erase(kinds, only == Direction::forward ? Kind::complex_to_real : Kind::real_to_complex);
  }
  return kinds;
}

constexpr std::string_view every_kind = "complex,real,dct,dst";

Options chosen_options(const Settings& settings) {
  Options options = settings.request.problem.options;
  options.only_direction = only_direction(settings);
  return options;
}

std::vector<Precision> chosen_precisions(const Settings& settings, const DeviceInfo& device) {
  if (settings.request.precision) return {*settings.request.precision};
  if (!device.has_double) return {Precision::float32};
  return {Precision::float32, Precision::float64};
}

verify::Problem problem_of(const Settings& settings, Transform transform) {
  verify::Problem problem = settings.base;
  problem.transform = std::move(transform);
  problem.options = chosen_options(settings);
  if (problem.on_device) verify::require_closed_form(problem);
  return problem;
}

/// The kinds for a SHAPE or --lengths. A real convolution or conversion has no way back.
std::vector<Kind> flagged_kinds(const Settings& settings) {
  const Request& request = settings.request;
  std::vector<Kind> kinds = chosen_kinds(settings, "complex");
  if (!request.filter.shape.empty() || (request.axes && request.axes->empty())) {
    std::ranges::replace_if(kinds, verify::is_half_complex, Kind::real);
    kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
  }
  return kinds;
}

verify::Problem flagged_problem(const Settings& settings, Shape shape, Kind kind) {
  Transform transform = settings.request.for_shape(std::move(shape)).transform;
  transform.kind = kind;
  transform.forward_scale = transform.inverse_scale = settings.request.scale;
  // Without --inverse the flags describe the forward transform, and this is the way back.
  if (kind == Kind::complex_to_real && !only_direction(settings)) {
    std::swap(transform.input, transform.output);
  }
  return problem_of(settings, transform);
}

verify::Suite suite_of(const std::vector<verify::Problem>& problems) {
  return {problems.size(), [problems](std::size_t place) { return problems[place]; }};
}

verify::Suite shapes_suite(const Settings& settings) {
  std::vector<verify::Problem> problems;
  for (const Shape& shape : settings.shapes) {
    for (const Kind kind : flagged_kinds(settings)) {
      problems.push_back(flagged_problem(settings, shape, kind));
    }
  }
  return suite_of(problems);
}

verify::Suite lengths_suite(const Settings& settings, Range lengths) {
  const std::vector<Kind> kinds = flagged_kinds(settings);
  const std::size_t count = lengths.last - lengths.first + 1;
  return {checked_product({count, kinds.size()}), [=, &settings](std::size_t place) {
            const Kind kind = kinds[place / count];
            const std::size_t length = lengths.first + place % count;
            return flagged_problem(settings, {std::max(length, verify::least_length(kind))}, kind);
          }};
}

verify::Suite random_suite(const Settings& settings, const DeviceInfo& device, std::size_t count) {
  verify::ProblemSpace space = settings.space;
  space.kinds = chosen_kinds(settings, every_kind);
  space.precisions = chosen_precisions(settings, device);
  space.options = chosen_options(settings);
  return {verify::has_problems(space) ? count : 0, [space, &settings](std::size_t place) {
            verify::Problem problem = verify::random_problem(space, settings.base.seed, place);
            problem.guard = settings.base.guard;
            return problem;
          }};
}

verify::Suite self_test_suite(const Settings& settings, const DeviceInfo& device) {
  const std::vector<Kind> kinds = chosen_kinds(settings, every_kind);
  const std::vector<Precision> precisions = chosen_precisions(settings, device);
  std::vector<verify::Problem> problems;
  for (Transform transform : verify::self_test_transforms()) {
    if (precisions.size() == 1) transform.precision = precisions.front();
    const Kind listed = transform.kind == Kind::real ? Kind::real_to_complex : transform.kind;
    if (std::ranges::count(kinds, listed) == 0) continue;
    problems.push_back(problem_of(settings, transform));
  }
  return suite_of(problems);
}

verify::Suite chosen_suite(const Settings& settings, const DeviceInfo& device) {
  if (!settings.shapes.empty()) return shapes_suite(settings);
  if (settings.lengths) return lengths_suite(settings, *settings.lengths);
  if (settings.random_count) return random_suite(settings, device, *settings.random_count);
  return self_test_suite(settings, device);
}

void check(const Settings& settings) {
  const DeviceInfo device = choose_device(settings.device);
  const verify::Suite whole = chosen_suite(settings, device);
  if (whole.size == 0) throw std::invalid_argument("these kinds and flags leave nothing to check");
  const verify::Suite suite = whole.shard(settings.shard.number - 1, settings.shard.count);
  Report report(device, suite.size, settings.verbose);
  verify::sweep(
      cl::Device(device.id), suite, settings.jobs,
      {std::bind_front(&Report::start, &report), std::bind_front(&Report::finish, &report)});
  report.summarise();
  if (!report.all_passed()) throw CLI::RuntimeError(1);
}

// The flags.

void add_sweep_flags(CLI::App& command, Settings& settings) {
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
  add_parsed(command, "--kinds", "LIST", fmt::format("Any of {}", kinds_in_words), space.kinds,
             parse_kinds)
      ->excludes("--real", "--dct", "--dst");
  add_parsed(command, "--seed", "N", "Of the data and the random problems (default: 1)",
             settings.base.seed, parse_count);
  add_parsed(command, "--jobs", "N", "Threads (default: 1)", settings.jobs, parse_positive);
  add_parsed(command, "--shard", "I/N", "Only part I, from 1 to N, so that N processes can share",
             settings.shard, parse_shard);
  command.add_flag("--verbose", settings.verbose, "Print each problem's command before it runs");
}

void add_run_flags(CLI::App& command, Settings& settings) {
  verify::Problem& base = settings.base;
  command.option_defaults()->group("Running");
  command.add_flag("--forward", settings.forward_only, "Only the forward direction")
      ->excludes("--inverse");
  command.add_flag("--caller-scratch", settings.request.problem.options.caller_scratch,
                   "Supply the scratch, with guards around it");
  command.add_flag("--on-device", base.on_device,
                   "For huge sizes: make and check tones and impulses on the device");
  add_parsed(command, "--input-offset", "N", "Unused elements before the input", base.input_offset,
             parse_count);
  add_parsed(command, "--output-offset", "N", "The same for the output, out of place",
             base.output_offset, parse_count);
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
  const auto settings = std::make_shared<Settings>();
  CLI::App* const command =
      app.add_subcommand("check", "Test a device's results against a reference on the host");
  add_device_flag(*command, settings->device);
  add_kind_flags(*command, settings->request);
  std::vector<CLI::Option*> description = add_single_problem_flags(*command, settings->request);
  add_planner_flags(*command, settings->request.problem.options);
  add_tuning_flags(*command, settings->request.problem.options);
  add_bake_flags(*command, settings->request.problem.options);
  add_run_flags(*command, *settings);
  add_sweep_flags(*command, *settings);
  for (const char* name : {"--input-offset", "--output-offset", "--on-device"}) {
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
  command->callback([settings, description] {
    for (const CLI::Option* const flag : description) {
      if (*flag && settings->shapes.empty() && !settings->lengths) {
        throw CLI::ValidationError(flag->get_name(), "needs a SHAPE or --lengths");
      }
    }
    check(*settings);
  });
}

}  // namespace fftsmith::tools
