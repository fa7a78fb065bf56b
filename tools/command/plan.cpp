// `plan`: an outline, or a distribution over ranks, in words.

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "fftsmith/cuda.hpp"
#include "runtime/stages/distribution.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/planning.hpp"
#include "tools/common/cuda.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* plan_footer =
    R"(Nothing is compiled or allocated. With --profile and no --device, no OpenCL device is needed.

Examples:
  fftsmith plan 1080x1920 --real
  fftsmith plan 2^24 --in-place --max-scratch 0 --profile hopper
  fftsmith plan 4096 --batch 1028 --input-strides 1028 --input-batch-stride 1 --json
  fftsmith plan 1024x1024x1024 --real --ranks 4096 --pencils --transposed)";

/// How fftsmith::mpi would be given the arrays.
struct Spread {
  std::size_t ranks = 0;
  bool has_pencils = false;
  bool is_transposed = false;
};

void print_distribution(const Problem& problem, const Spread& spread) {
  constexpr std::size_t most_ranks = std::size_t{1} << 20;
  if (spread.ranks > most_ranks)
    throw std::invalid_argument(fmt::format("--ranks takes at most {}", most_ranks));
  const auto boxes = [&](const Shape& shape, bool is_spectrum) {
    const bool is_turned = spread.is_transposed && is_spectrum;
    std::vector<stages::Box> all(spread.ranks);
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      all[rank] = spread.has_pencils
                      ? stages::pencil(shape, is_turned ? 0 : shape.size() - 1, rank, all.size())
                      : stages::slab(shape, is_turned ? 1 : 0, rank, all.size());
    }
    return all;
  };
  const Operands sides = operands(problem.transform);
  const bool is_inverse = problem.direction() == Direction::inverse;
  const stages::Distribution distribution(problem.transform, boxes(sides.input.shape, is_inverse),
                                          boxes(sides.output.shape, !is_inverse));
  fmt::print("problem   {}\n{}", describe(problem), distribution.text());
}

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

}  // namespace

Outline outline_of(const Problem& problem, const Target& target) {
  if (target.through_cuda)
    return cuda::outline(first_cuda_device, problem.transform, problem.options);
  const std::optional<DeviceInfo> device = device_to_plan_for(target.device, problem.options);
  return device ? outline(device->id, problem.transform, problem.options)
                : outline(problem.transform, problem.options);
}

void show_problem(CLI::App& command,
                  const std::function<void(const Problem&, const Target&)>& show) {
  struct Settings {
    Shape shape;
    Target target;
    Request request;
  };
  const auto settings = std::make_shared<Settings>();
  add_shape(command, settings->shape);
  add_device_flag(command, settings->target.device);
  add_cuda_flag(command, settings->target.through_cuda);
  add_problem_flags(command, settings->request);
  add_effort_flag(command, settings->request.problem.options);
  command.callback([settings, show] {
    Problem problem = settings->request.for_shape(settings->shape);
    problem.options.fold_pieces = true;
    show(problem, settings->target);
  });
}

void add_plan_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("plan", "Show a transform's steps, radices, launch sizes and memory");
  CLI::Option* const json = command.add_flag("--json")->description("Print JSON");
  const auto spread = std::make_shared<Spread>();
  CLI::Option* const ranks =
      add_parsed(command, "--ranks", "N", "Show the stages and exchanges of N ranks with slabs",
                 spread->ranks, parse_positive)
          ->excludes(json);
  command.add_flag("--pencils", spread->has_pencils, "Give them pencils instead")->needs(ranks);
  command.add_flag("--transposed", spread->is_transposed, "Leave the spectrum whole along axis 0")
      ->needs(ranks);
  command.footer(plan_footer);
  show_problem(command, [json, spread](const Problem& problem, const Target& target) {
    if (spread->ranks > 0) return print_distribution(problem, *spread);
    const Outline outline = outline_of(problem, target);
    if (*json) return fmt::print("{}\n", trim(to_json(outline)));
    print_text(problem, outline);
  });
}

}  // namespace fftsmith::tools
