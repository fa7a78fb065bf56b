#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "tools/command/commands.hpp"
#include "tools/command/outline_request.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(Nothing is compiled or allocated. With --profile and no --device, no OpenCL device is needed.

Examples:
  fftsmith plan 1080x1920 --real
  fftsmith plan 2^24 --in-place --max-scratch 0 --profile hopper
  fftsmith plan 4096 --batch 1028 --input-strides 1028 --input-batch-stride 1 --json)";

void print_step(std::string_view label, const StepOutline& step) {
  fmt::print("\n{:<9} {}\n", label, step.summary);
  fmt::print("  kernel  {}, {} -> {}\n", step.kernel, step.reads, step.writes);
  for (std::size_t i = 0; i < step.radices.size(); ++i) {
    if (step.radices[i].empty()) continue;
    fmt::print("  radices {} for length {}\n", fmt::join(step.radices[i], " x "),
               step.lengths.at(i));
  }
  fmt::print("  launch  {} of {}\n", counted(step.groups, "group"),
             counted(step.group_size, "work-item"));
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

}  // namespace

void add_plan_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("plan", "Show a transform's steps, radices, launch sizes and memory");
  const CLI::Option* const json = command.add_flag("--json")->description("Print JSON");
  const auto request = std::make_shared<OutlineRequest>();
  request->add_to(command);
  command.footer(footer);
  command.callback([request, json] {
    const Outline outline = request->outline();
    if (*json) {
      fmt::print("{}\n", trim(to_json(outline)));
    } else {
      print_text(request->problem(), outline);
    }
  });
}

}  // namespace fftsmith::tools
