#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <system_error>

#include "tools/command/commands.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/command/outline_request.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* footer =
    R"(Each step becomes a complete OpenCL C program, and its path is printed. With --profile and no
--device, no OpenCL device is needed.

Examples:
  fftsmith dump 1024 --out kernels
  fftsmith dump 1009 --precision double --profile hopper --out kernels)";

void make_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    throw std::system_error(error, fmt::format("cannot make directory {:?}", directory.string()));
  }
}

void dump(const Outline& outline, const fs::path& directory) {
  make_directory(directory);
  std::vector<StepOutline> steps = outline.filter_steps;
  steps.insert(steps.end(), outline.steps.begin(), outline.steps.end());
  const auto path_of = [&](const StepOutline& step) { return directory / (step.kernel + ".cl"); };
  for (const StepOutline& step : steps) OutputFile::check(path_of(step));
  for (const StepOutline& step : steps) {
    OutputFile file(path_of(step));
    file.write(step.source);
    file.commit();
    fmt::print("{}\n", path_of(step).string());
  }
}

}  // namespace

void add_dump_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("dump", "Write a transform's kernels as .cl files");
  const CLI::Option* const directory = command.add_option("--out")
                                           ->description("Where to write; made if it is missing")
                                           ->type_name("DIR")
                                           ->required();
  const auto request = std::make_shared<OutlineRequest>();
  request->add_to(command);
  command.footer(footer);
  command.callback(
      [request, directory] { dump(request->outline(), directory->as<std::string>()); });
}

}  // namespace fftsmith::tools
