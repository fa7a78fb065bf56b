#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "tools/command/commands.hpp"
#include "tools/common/flags.hpp"

namespace {

void require_a_subcommand(const CLI::App& app) {
  if (!app.get_subcommands().empty()) return;
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  throw CLI::RequiredError(fmt::format("One of {}", fmt::join(names, ", ")));
}

}  // namespace

int main(int argc, char** argv) {
  using namespace fftsmith::tools;

  CLI::App app("Fast Fourier transforms on any OpenCL device.", "fftsmith");
  app.set_version_flag("--version", "fftsmith " FFTSMITH_VERSION);
  app.footer("Each subcommand has its own --help, with examples.");
  // CLI11's own complaint would name neither the choices nor a mistyped word.
  app.require_subcommand(0, 1);
  app.callback([&app] { require_a_subcommand(app); });

  add_devices_command(app);
  add_transform_command(app);
  add_convolve_command(app);
  add_convert_command(app);
  add_plan_command(app);
  add_dump_command(app);
  add_check_command(app);
  add_advise_command(app);
  add_tune_command(app);
  add_bench_command(app);

  return parse_and_run(app, argc, argv);
}
