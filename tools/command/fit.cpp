#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>

#include "fftsmith/fftsmith.hpp"
#include "os/process.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/command/jobs.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/json.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(Times many kernels for random transforms, adds the times to a log, and fits the cost model to all
of that log. Plan with the result through --profile, Options::profile or FFTSMITH_PROFILE.

Examples:
  fftsmith fit radeon.json --jobs 4
  fftsmith fit radeon.json --seed 2       more times, and a new fit
  fftsmith fit radeon.json --shapes 0     only the fit, with no device)";

struct Settings {
  CommandLine command_line{};
  std::string output{};
  std::string log{};
  std::string device{};
  std::size_t shapes = 120;
  std::size_t seed = 1;
  std::size_t jobs = 1;
  std::optional<std::size_t> input_bytes{};
  Options options{};
};

/// Transforms that between them make every sort of kernel. The same on every machine.
Transform sample(std::size_t seed, std::size_t index, bool has_double) {
  std::seed_seq sequence{seed, index};
  std::mt19937 random(sequence);
  const auto length = [&](double least_bits, double most_bits, std::size_t largest_prime) {
    const double bits = least_bits + (most_bits - least_bits) * std::ldexp(random(), -32);
    auto found = static_cast<std::size_t>(std::exp2(largest_prime == 2 ? std::round(bits) : bits));
    while (largest_prime > 0 && !is_smooth(found, largest_prime)) ++found;
    return found;
  };
  const std::size_t prime = std::array<std::size_t, 4>{2, 5, 7, 13}.at(random() % 4);
  Transform transform;
  if (random() % 4 == 0 && has_double) transform.precision = Precision::float64;
  transform.kind = std::array{Kind::complex, Kind::complex, Kind::complex, Kind::real_to_complex,
                              Kind::complex_to_real}
                       .at(random() % 5);
  const std::size_t sort = index % 8;
  if (sort < 2) transform.shape = {length(3, 14, prime)};
  if (sort == 2) transform.shape = {length(14, 22, prime)};
  if (sort == 3) transform.shape = {length(5, 13, 0)};
  if (sort == 4) transform.shape = {length(13, 19, 0)};
  if (sort == 5) transform.shape = {length(3, 11, prime), length(3, 11, prime)};
  if (sort == 6)
    transform.shape = {length(3, 7.5, prime), length(3, 7.5, prime), length(3, 7.5, prime)};
  if (sort == 7) {
    transform.shape = {length(6, 18, prime)};
    if (transform.kind != Kind::complex) transform.kind = Kind::real;
    transform.filter = Filter{transform.shape, ConvolutionMode::circular};
  }
  return transform;
}

/// A measuring bake logs each kernel that it times.
void measure(const Settings& settings, std::size_t job, const LineSink& report) {
  const DeviceInfo device = choose_device(settings.device);
  const cl::Context context{cl::Device(device.id)};
  for (std::size_t index = job; index < settings.shapes; index += settings.jobs) {
    Problem problem{sample(settings.seed, index, device.has_double), settings.options};
    problem.transform.batch =
        std::max<std::size_t>(settings.input_bytes.value_or(usual_input_bytes(device)) /
                                  operands(problem.transform).input.bytes,
                              1);
    bake(context, device.id, problem.transform, problem.options);
    report(describe(problem) + "\n");
  }
}

std::string read_log(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::system_error(file ? EISDIR : errno, std::generic_category(),
                            fmt::format("cannot read {:?}", path));
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// Finds out before the measuring, and not after it, whether a file can take more times.
void reopen_log(const Settings& settings) {
  const std::string text = read_log(settings.log);
  try {
    const auto logged = Json::parse(fit_profile(text)).at("name").get<std::string>();
    if (logged != choose_device(settings.device).name) {
      throw std::runtime_error(
          fmt::format("{:?} has the times of {}; name another with --log", settings.log, logged));
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_tuning) {
      throw std::runtime_error(fmt::format("{:?} is no log of times; name another with --log: {}",
                                           settings.log, error.what()));
    }
  }
  if (!text.empty() && text.back() != '\n') std::ofstream(settings.log, std::ios::app) << '\n';
}

void run(Settings settings) {
  if (!settings.output.ends_with(".json"))
    throw CLI::ValidationError("OUT", "its name must end in .json");
  OutputFile::check(settings.output);
  if (settings.log.empty())
    settings.log = std::filesystem::path(settings.output).replace_extension(".log").string();
  if (weakly_canonical(std::filesystem::absolute(settings.log)) ==
      weakly_canonical(std::filesystem::absolute(settings.output)))
    throw CLI::ValidationError("--log", "it must be another file than OUT");
  if (settings.shapes == 0 && !settings.options.profile.empty())
    throw CLI::ValidationError("--profile",
                               "with --shapes 0, the fit starts from the log's profile");
  if (!is_job() && settings.shapes > 0 && std::filesystem::exists(settings.log))
    reopen_log(settings);

  os::set_variable("FFTSMITH_TUNING_LOG", settings.log);
  settings.options.effort = Effort::measure;
  settings.options.caller_scratch = true;
  settings.options.default_tuning = false;
  // Only a kernel that has a launch to itself can be timed.
  settings.options.share_launches = false;
  std::size_t done = 0;
  if (!run_jobs(
          settings.command_line, std::min(settings.jobs, settings.shapes),
          [&](std::size_t job, const LineSink& report) { measure(settings, job, report); },
          [&](const std::string& line) {
            fmt::print(stderr, "[{}/{}] {}", ++done, settings.shapes, line);
          }))
    throw CLI::RuntimeError(1);

  const std::string profile = fit_profile(read_log(settings.log));
  OutputFile output(settings.output);
  output.write(profile);
  output.commit();

  const Json whole = Json::parse(profile);
  const auto number = [&](const char* name) { return whole.at("fit").at(name).get<double>(); };
  fmt::print(
      "Fitted {} to {} kernels of {} shapes. On shapes that a fit has not seen:\n"
      "  estimates are off by a factor of {:.3f}, and were by {:.3f};\n"
      "  the model's choice takes {:.3f} times the fastest kernel's time, and took {:.3f}.\n",
      whole.at("name").get<std::string>(), number("kernels"), number("shapes"),
      number("error_after"), number("error_before"), number("loss_after"), number("loss_before"));
}

}  // namespace

void add_fit_command(CLI::App& app, const CommandLine& line) {
  CLI::App& command =
      *app.add_subcommand("fit", "Measure a device, and make a profile with its costs");
  const auto settings = std::make_shared<Settings>();
  settings->command_line = line;
  command.add_option("OUT", settings->output, "The profile to write: a .json file")->required();
  command
      .add_option("--log", settings->log, "Add the times to this file (default: OUT, with .log)")
      ->type_name("FILE");
  add_device_flag(command, settings->device);
  add_parsed(command, "--shapes", "N", "Random transforms to time (default: 120)", settings->shapes,
             parse_count);
  add_parsed(command, "--seed", "N", "Of those transforms (default: 1)", settings->seed,
             parse_count);
  add_parsed(command, "--budget", "SECONDS", "For each (default: 10)",
             settings->options.budget_seconds, parse_seconds);
  add_parsed(command, "--input-size", "BYTES",
             "What a batch fills (default: 512MiB on a GPU, else 64MiB)", settings->input_bytes,
             parse_bytes);
  add_parsed(command, "--jobs", "N",
             "Processes that compile at once and time in turns (default: 1)", settings->jobs,
             parse_positive);
  command
      .add_option("--profile", settings->options.profile,
                  "Start from this profile, and not the device's")
      ->type_name("NAME");
  command.footer(footer);
  command.callback([settings] { run(*settings); });
}

}  // namespace fftsmith::tools
