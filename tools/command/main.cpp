#include <CLI/CLI.hpp>

#include "fftsmith/version.h"
#include "tools/command/commands.hpp"
#include "tools/common/flags.hpp"

int main(int argc, char** argv) {
  using namespace fftsmith::tools;

  CLI::App app("Fast Fourier transforms on any OpenCL device.", "fftsmith");
  app.set_version_flag("--version", std::string("fftsmith ") + fftsmith_version());
  app.footer("Each subcommand has its own --help, with examples.");
  require_subcommand(app);

  add_devices_command(app);
  add_transform_command(app);
  add_convolve_command(app);
  add_convert_command(app);
  add_stft_command(app);
  add_istft_command(app);
  add_plan_command(app);
  add_dump_command(app);
  add_check_command(app);
  add_advise_command(app);
  const CommandLine line(argv + 1, argv + argc);
  add_tune_command(app, line);
  add_fit_command(app, line);
  add_bench_command(app);

  return parse_and_run(app, argc, argv);
}
