// `fftsmith bench` hands over to the program fftsmith-bench beside it, which alone links the peers.

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "tools/command/commands.hpp"

namespace fftsmith::tools {
namespace {

[[noreturn]] void hand_over(std::vector<std::string> arguments) {
  std::string program =
      std::filesystem::canonical("/proc/self/exe").replace_filename("fftsmith-bench");
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  const int cause = errno;
  throw std::system_error(
      cause, std::generic_category(),
      fmt::format("cannot run {}, which is built from source where FFTW is installed", program));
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
