// `dump`: kernels to read, to run without the library, or to call from other kernels.

#include "runtime/dump/dump.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <system_error>

#include "tools/command/commands.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/command/planning.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;
using detail::DumpFile;

constexpr const char* footer =
    R"(Each launch becomes a complete OpenCL C program, and its path is printed. Beside them go the tables
and manifest.json, which says how to run it all. With --profile and no --device, no OpenCL device is
needed.

Examples:
  fftsmith dump 1024 --out kernels
  fftsmith dump 1009 --precision double --profile hopper --out kernels
  fftsmith dump 1080x1920 --real --profile gpu --prefix hd --header hd.h
  fftsmith dump 1024 --function held --prefix fft --profile gpu --out kernels)";

constexpr Names<FunctionForm, 3> form_names{
    {{"local", FunctionForm::local}, {"held", FunctionForm::held}, {"item", FunctionForm::item}}};

struct Settings {
  std::string directory;
  std::string header;
  std::string prefix;
  std::optional<FunctionForm> form;
  std::optional<std::size_t> group_size;

  /// C and a function cannot do without one.
  [[nodiscard]] std::string name() const { return prefix.empty() ? "fft" : prefix; }
};

/// Those to list are printed. Nothing is written unless every place can be.
void write(const Settings& settings, const std::vector<DumpFile>& listed,
           const std::vector<DumpFile>& others = {}, const std::string& header = "") {
  const fs::path directory = settings.directory;
  if (std::error_code error;
      !directory.empty() && !fs::create_directories(directory, error) && error)
    throw std::system_error(error, fmt::format("cannot make directory {:?}", directory.string()));
  std::vector<DumpFile> files = listed;
  files.insert(files.end(), others.begin(), others.end());
  for (DumpFile& file : files) file.name = (directory / file.name).string();
  if (directory.empty()) files.clear();
  if (!header.empty()) files.push_back({settings.header, header});

  for (const DumpFile& file : files) OutputFile::check(file.name);
  for (std::size_t i = 0; i < files.size(); ++i) {
    OutputFile file(files[i].name);
    file.write(files[i].contents);
    file.commit();
    // A stream may be where this list goes.
    const bool is_listed = i < listed.size() || files[i].name == settings.header;
    if (is_listed && !os::is_stream(files[i].name)) fmt::print("{}\n", files[i].name);
  }
}

/// A manifest is for OpenCL, so these go without one.
std::vector<DumpFile> kernels_of(const Outline& outline) {
  std::vector<DumpFile> kernels;
  for (const auto* steps : {&outline.filter_steps, &outline.steps}) {
    for (const StepOutline& step : *steps) {
      if (!step.shares_launch) kernels.push_back({step.kernel + ".cl", step.source});
    }
  }
  return kernels;
}

void dump(const Problem& problem, const Target& target, const Settings& settings) {
  if (settings.directory.empty() && settings.header.empty())
    throw CLI::RequiredError("--out or --header");
  if (target.through_cuda) return write(settings, kernels_of(outline_of(problem, target)));
  const std::optional<DeviceInfo> device = device_to_plan_for(target.device, problem.options);
  if (settings.form) {
    const FunctionOptions wanted{settings.name(), *settings.form, settings.group_size};
    const DeviceFunction function =
        device ? device_function(device->id, problem.transform, wanted, problem.options)
               : device_function(problem.transform, wanted, problem.options);
    return write(settings, {{wanted.name + ".cl", function.source}});
  }
  const bool has_header = !settings.header.empty();
  detail::Dump all = detail::dump(device ? device->id : nullptr, problem.transform, problem.options,
                                  has_header ? settings.name() : settings.prefix);
  const std::string header = has_header ? detail::as_header(all, settings.name()) : "";
  all.tables.push_back(all.manifest);
  write(settings, all.kernels, all.tables, header);
}

}  // namespace

void add_dump_command(CLI::App& app) {
  const auto settings = std::make_shared<Settings>();
  CLI::App& command =
      *app.add_subcommand("dump", "Write a transform's kernels, and all that runs them");
  command.add_option("--out", settings->directory, "Where to write; made if it is missing")
      ->type_name("DIR");
  CLI::Option* const header = command
                                  .add_option("--header", settings->header,
                                              "Write it all as a C header that needs OpenCL alone")
                                  ->type_name("FILE");
  CLI::Option* const prefix =
      command
          .add_option("--prefix", settings->prefix,
                      "Begins every name (default: none; with --header or --function, fft)")
          ->type_name("NAME");
  CLI::Option* const function =
      add_choice(command, "--function", "FORM", "A function for your kernels: local, held or item",
                 settings->form, form_names)
          ->excludes(header);
  add_parsed(command, "--group-size", "N", "Of that function", settings->group_size, parse_positive)
      ->needs(function);
  command.footer(footer);
  show_problem(command, [settings](const Problem& problem, const Target& target) {
    dump(problem, target, *settings);
  });
  command.get_option("--cuda")->excludes(header, prefix, function);
}

}  // namespace fftsmith::tools
