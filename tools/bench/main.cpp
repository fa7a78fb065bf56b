#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "tools/bench/advice.hpp"
#include "tools/bench/host.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/run.hpp"
#include "tools/bench/waits.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::bench {
namespace {

constexpr const char* description =
    "Times fftsmith beside a copy kernel and other FFT libraries, on the same random data.\n"
    "Transforms are unscaled, and each result is verified against a reference in a higher "
    "precision.";

constexpr const char* examples = R"(Examples:
  fftsmith bench                                the suite for the device's type
  fftsmith bench 4096 1080x1920 --real          two shapes, in batches that fill the input size
  fftsmith bench --device gpu --peers cufft --suite gpu,scratch --json-file gpu.json
  fftsmith bench --match 1009,double            some of the suite's rows
  fftsmith bench 2^20 --real --axes none --input-type int16 --output-type float16

The exit status is 1 if fftsmith fails a row or misses its accuracy bound.)";

void add_shape_flags(CLI::App& app, Settings& settings) {
  CLI::Option* const shapes = tools::add_shapes(app, settings.shapes);
  tools::add_kind_flags(app, settings.request);
  tools::add_batch_flags(app, settings.request);
  tools::add_axes_flag(app, settings.request);
  tools::add_storage_flags(app, settings.request);
  tools::add_filter_flags(app, settings.request);
  tools::add_spectral_flags(app, settings.request);
  tools::add_stft_flags(app, settings.request);
  for (CLI::Option* const option : app.get_options()) {
    if (option != shapes && option != app.get_help_ptr()) option->needs(shapes);
  }
}

void add_row_flags(CLI::App& app, Settings& settings) {
  tools::add_parsed(
      app, "--suite", "LIST",
      fmt::format("Of {} (default: by device)", fmt::join(tools::words_of(suite_names), ", ")),
      settings.suites,
      [](const std::string& text) { return tools::parse_words(text, suite_names); });
  tools::add_parsed(app, "--seed", "N", "Of the random suite, or of --advice (default: 1)",
                    settings.seed, tools::parse_count);
  app.add_option("--match", settings.match, "Only rows with one of these shapes or words of a kind")
      ->type_name("LIST");
  tools::add_parsed(app, "--input-size", "BYTES",
                    "What the batch fills (default: 512MiB on a GPU, else 64MiB)",
                    settings.input_bytes, tools::parse_bytes);
}

void add_run_flags(CLI::App& app, Settings& settings) {
  tools::add_device_flag(app, settings.device);
  tools::add_cuda_flag(app, settings.through_cuda);
  tools::add_parsed(app, "--peers", "LIST",
                    fmt::format("Of {}; none; or all that suit the device (default)",
                                fmt::join(peer_names(), ", ")),
                    settings.peers, parse_peers);
  tools::add_parsed(app, "--groups", "N", "Timed groups of runs, whose median counts (default: 7)",
                    settings.groups, tools::parse_positive);
  app.add_flag("--json", settings.json, "Print JSON instead of the table");
  app.add_option("--json-file", settings.json_file, "Also keep the JSON in this file, row by row")
      ->type_name("FILE");
}

/// A measurement that takes the place of the table.
CLI::Option* add_mode(CLI::App& app, const char* name, const char* help) {
  return app.add_flag(name)->description(help)->excludes("SHAPE", "--suite", "--match", "--peers",
                                                         "--cuda");
}

}  // namespace
}  // namespace fftsmith::bench

int main(int argc, char** argv) {
  using namespace fftsmith;

  bench::Settings settings;
  CLI::App app(bench::description, "fftsmith bench");
  bench::add_shape_flags(app, settings);
  bench::add_row_flags(app, settings);
  bench::add_run_flags(app, settings);
  tools::add_planner_flags(app, settings.request.problem.options);
  tools::add_bake_flags(app, settings.request.problem.options);
  const CLI::Option* const host =
      bench::add_mode(app, "--host",
                      "Time a batch of host arrays (default: 1GiB) beside its pinned transfers")
          ->excludes("--seed", "--json-file");
  const CLI::Option* const waits =
      bench::add_mode(app, "--waits", "Time the first results of 12 batches, and of 30 lengths")
          ->excludes("--host", "--input-size", "--groups", "--seed", "--json-file");
  CLI::Option* const advice =
      bench::add_mode(app, "--advice", "Time the sizes that the advisor gives for random requests")
          ->excludes("--host", "--waits");
  tools::add_parsed(app, "--requests", "N", "For --advice (default: 50)", settings.requests,
                    tools::parse_positive)
      ->needs(advice);
  app.footer(bench::examples);
  app.callback([&settings, host, waits, advice] {
    (*host     ? bench::run_host
     : *waits  ? bench::run_waits
     : *advice ? bench::run_advice
               : bench::run)(settings);
  });
  return tools::parse_and_run(app, argc, argv);
}
