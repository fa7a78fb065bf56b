#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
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
  // A batch in pieces repeats its kernels.
  std::vector<fs::path> paths;
  std::vector<const StepOutline*> kernels;
  std::vector<StepOutline> steps = outline.filter_steps;
  steps.insert(steps.end(), outline.steps.begin(), outline.steps.end());
  for (const StepOutline& step : steps) {
    const fs::path path = directory / (step.kernel + ".cl");
    if (std::ranges::count(paths, path) > 0) continue;
    OutputFile::check(path);
    paths.push_back(path);
    kernels.push_back(&step);
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    OutputFile file(paths[i]);
    file.write(kernels[i]->source);
    file.commit();
    fmt::print("{}\n", paths[i].string());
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
