// `plan` and `dump`: two views of an outline, for the same arguments.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <system_error>

#include "fftsmith/cuda.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/common/cuda.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* plan_footer =
    R"(Nothing is compiled or allocated. With --profile and no --device, no OpenCL device is needed.

Examples:
  fftsmith plan 1080x1920 --real
  fftsmith plan 2^24 --in-place --max-scratch 0 --profile hopper
  fftsmith plan 4096 --batch 1028 --input-strides 1028 --input-batch-stride 1 --json)";

constexpr const char* dump_footer =
    R"(Each launch becomes a complete OpenCL C program, and its path is printed. With --profile and no
--device, no OpenCL device is needed.

Examples:
  fftsmith dump 1024 --out kernels
  fftsmith dump 1009 --precision double --profile hopper --out kernels)";

struct Settings {
  Shape shape;
  std::string device;
  bool through_cuda = false;
  Request request;
};

void print_step(std::string_view label, const StepOutline& step) {
  fmt::print("\n{:<9} {}\n", label, step.summary);
  fmt::print("  kernel  {}, {} -> {}\n", step.kernel, step.reads, step.writes);
  for (std::size_t i = 0; i < step.radices.size(); ++i) {
    if (step.radices[i].empty()) continue;
    fmt::print("  radices {} for length {}\n", fmt::join(step.radices[i], " x "),
               step.lengths.at(i));
  }
  fmt::print("  launch  {} of {}{}\n", counted(step.groups, "group"),
             counted(step.group_size, "work-item"),
             step.shares_launch ? ", shared with the step before" : "");
  if (step.repeats > 1) fmt::print("  repeats for each of {} pieces of the batch\n", step.repeats);
  const std::string transforms = counted(step.transforms_per_group, "transform") + ", ";
  fmt::print("  a group {}{} of local memory\n", step.lengths.empty() ? "" : transforms,
             format_bytes(step.local_bytes));
}

void print_steps(std::string_view noun, const std::vector<StepOutline>& steps) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    print_step(fmt::format("{} {}", noun, i + 1), steps[i]);
  }
}

std::string describe_data(const Transform& transform, const Outline& outline) {
  const auto size = [](std::size_t bytes, const Layout& layout) {
    return (layout.planar ? "2 planes of " : "") + format_bytes(bytes);
  };
  if (transform.placement == Placement::in_place) {
    return "data " + size(outline.input_bytes, transform.input);
  }
  return fmt::format("input {}, output {}", size(outline.input_bytes, transform.input),
                     size(outline.output_bytes, transform.output));
}

void print_text(const Problem& problem, const Outline& outline) {
  fmt::print("problem   {}\n", describe(problem));
  fmt::print("device    {}, {} schedule, split threshold {}\n", outline.device,
             name_of(outline.schedule, schedule_names), outline.split_threshold);
  fmt::print("memory    {}, scratch {}, tables {}\n", describe_data(problem.transform, outline),
             format_bytes(outline.scratch_bytes), format_bytes(outline.table_bytes));
  if (problem.transform.filter) {
    fmt::print("result    {}, with a filter spectrum of {}\n", format_shape(outline.output_shape),
               format_bytes(outline.spectrum_bytes));
  }
  print_steps("filter", outline.filter_steps);
  print_steps("step", outline.steps);
}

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
  std::erase_if(steps, [](const StepOutline& step) { return step.shares_launch; });
  const auto path_of = [&](const StepOutline& step) { return directory / (step.kernel + ".cl"); };
  for (const StepOutline& step : steps) OutputFile::check(path_of(step));
  for (const StepOutline& step : steps) {
    OutputFile file(path_of(step));
    file.write(step.source);
    file.commit();
    fmt::print("{}\n", path_of(step).string());
  }
}

/// Adds SHAPE, --device and the problem's flags, and has the command call `show`.
void show_outline(CLI::App& command,
                  const std::function<void(const Problem&, const Outline&)>& show) {
  const auto settings = std::make_shared<Settings>();
  add_shape(command, settings->shape);
  add_device_flag(command, settings->device);
  add_cuda_flag(command, settings->through_cuda);
  add_problem_flags(command, settings->request);
  add_effort_flag(command, settings->request.problem.options);
  command.callback([settings, show] {
    Problem problem = settings->request.for_shape(settings->shape);
    problem.options.fold_pieces = true;
    if (settings->through_cuda)
      return show(problem, cuda::outline(first_cuda_device, problem.transform, problem.options));
    const std::optional<DeviceInfo> device = device_to_plan_for(settings->device, problem.options);
    show(problem, device ? outline(device->id, problem.transform, problem.options)
                         : outline(problem.transform, problem.options));
  });
}

}  // namespace

void add_plan_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("plan", "Show a transform's steps, radices, launch sizes and memory");
  const CLI::Option* const json = command.add_flag("--json")->description("Print JSON");
  command.footer(plan_footer);
  show_outline(command, [json](const Problem& problem, const Outline& outline) {
    if (*json) return fmt::print("{}\n", trim(to_json(outline)));
    print_text(problem, outline);
  });
}

void add_dump_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("dump", "Write a transform's kernels as .cl files");
  const CLI::Option* const directory = command.add_option("--out")
                                           ->description("Where to write; made if it is missing")
                                           ->type_name("DIR")
                                           ->required();
  command.footer(dump_footer);
  show_outline(command, [directory](const Problem&, const Outline& outline) {
    dump(outline, directory->as<std::string>());
  });
}

}  // namespace fftsmith::tools
