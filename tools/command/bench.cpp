// `fftsmith bench` hands over to the program fftsmith-bench beside it, which alone links the peers.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <system_error>

#include "os/process.hpp"
#include "tools/command/commands.hpp"

namespace fftsmith::tools {
namespace {

[[noreturn]] void hand_over(const std::vector<std::string>& arguments) {
  std::filesystem::path program = os::own_program();
  program.replace_filename(program.extension() == ".exe" ? "fftsmith-bench.exe" : "fftsmith-bench");
  try {
    os::become(program, arguments);
  } catch (const std::system_error& error) {
    throw std::system_error(
        error.code(),
        fmt::format("cannot run {}, which is built from source where FFTW is installed",
                    program.string()));
  }
}

}  // namespace

void add_bench_command(CLI::App& app) {
  CLI::App* const command =
      app.add_subcommand("bench", "Time transforms beside a copy and other FFT libraries");
  command->set_help_flag();
  command->prefix_command();
  command->callback([command] { hand_over(command->remaining()); });
}

}  // namespace fftsmith::tools
