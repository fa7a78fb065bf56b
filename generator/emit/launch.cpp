#include "generator/emit/launch.hpp"

#include <algorithm>
#include <optional>

#include "generator/emit/body.hpp"
#include "generator/emit/conversion.hpp"
#include "generator/emit/general.hpp"
#include "generator/emit/summary.hpp"
#include "generator/emit/tables.hpp"
#include "generator/emit/tile.hpp"
#include "generator/kernel/scheduler.hpp"

namespace fftsmith {
namespace {

using fmt::format;

std::string note_on(const Factoring& factoring, const std::string& axis) {
  std::string note = format("Axis {}:", axis);
  if (!factoring.radices.empty()) note += format(" radices {}", fmt::join(factoring.radices, ", "));
  if (factoring.is_permuted()) {
    note += format("{} {} by Rader's convolution with radices {}",
                   factoring.radices.empty() ? "" : ", then", factoring.prime,
                   fmt::join(factoring.rader_radices, ", "));
  }
  return note + ".";
}

/// Unstaged, the butterflies meet both halves of a real signal's spectrum.
const Problem* add_fold(FftKernel& kernel) {
  Problem& problem = kernel.problem;
  if (problem.has_half_spectrum() && !kernel.choice.stage_out) {
    link_out(problem,
             link::Fold{problem.axes.front().length, kernel.choice.axes.front().first_radix()});
  }
  return &problem;
}

std::string name_of(const Problem& problem) {
  if (is_copy(problem)) return "copy";
  const char* verb = problem.filter ? "convolve" : problem.real ? "real_fft" : "fft";
  return format("{}_{}", verb, fmt::join(lengths_of(problem.axes), "x"));
}

void describe(const FftKernel& kernel, StepOutline& outline, Statements& notes) {
  const auto& [problem, choice] = kernel;
  const bool is_first = outline.kernel.empty();
  outline.kernel += (is_first ? "" : "_then_") + name_of(problem);
  outline.summary +=
      (is_first ? "" : " Then, on chip: ") + summary_of(problem, choice.axes.front().rader_radices);
  const std::vector<Int> lengths = lengths_of(problem.axes);
  for (std::size_t axis = 0; axis < lengths.size() && product(lengths) > 1; ++axis) {
    const Factoring& factoring = choice.axes[axis];
    outline.lengths.push_back(as_size(lengths[axis]));
    outline.radices.emplace_back(factoring.radices.begin(), factoring.radices.end());
    if (factoring.is_permuted()) outline.radices.back().push_back(as_size(factoring.prime));
    notes.push_back(note_on(factoring, axis_name(problem, axis)));
  }
}

/// A function for each part, and a kernel that calls them in turn.
Launch launch_of(FusedKernel kernel, const DeviceProfile& profile, const Heading& heading) {
  std::vector<const Problem*> problems(kernel.parts.size());
  std::ranges::transform(kernel.parts, problems.begin(), add_fold);
  const KernelChoice& first = kernel.parts.front().choice;
  const Int lanes = first.scheduler->limits(problems.front()->precision, profile).lanes;
  Draft draft(problems, profile, lanes);
  StepOutline outline{.transforms_per_group = as_size(kernel.members_per_group),
                      .group_size = as_size(first.group_size)};
  Statements notes;
  Writer calls;
  for (const FftKernel& part : kernel.parts) {
    const auto& [problem, choice] = part;
    const Int lines = problem.lines();
    Body body(
        draft, problem,
        {problem.member_lines(), choice.lines, lines / kernel.members * kernel.members_per_group});
    choice.scheduler->write(body, choice, profile);
    describe(part, outline, notes);
    notes.push_back(format("Lines at a time: {}{}.", choice.lines,
                           lanes > 1 ? format(", in vectors of {} lanes", lanes) : ""));

    const Int rounds = body.sharing.rounds();
    std::optional<Writer::Block> loop;
    if (rounds > 1)
      loop.emplace(calls.block("NO_UNROLL for (uint round = 0; round < {}; ++round)", rounds));
    calls.verbatim(body.finish(name_of(problem), "Takes a group's lines from load to store.",
                               rounds > 1 ? format("group * {} + round", rounds) : "group"));
    if (choice.group_size > 1 && (rounds > 1 || &part != &kernel.parts.back()))
      calls.verbatim(draft.barrier(draft.is_in_place()));
  }
  const Problem& any = *problems.front();
  const Int per_group = any.lines() / kernel.members * kernel.members_per_group;
  return draft.finish(heading, std::move(outline), groups_of(any, per_group), notes,
                      {calls.text()});
}

Launch launch_of(const FftKernel& kernel, const DeviceProfile& profile, const Heading& heading) {
  return launch_of(FusedKernel{{kernel}, kernel.problem.lines(), kernel.choice.lines}, profile,
                   heading);
}

/// Sets a template to work on the step's memory. `groups` is for each block of `depth` lines.
Launch permutation_launch(Draft& draft, const Heading& heading, const Permutation& step,
                          StepOutline outline, Int groups, Constants constants, const char* stem,
                          const char* call) {
  Body body(draft, step.problem, {step.problem.member_lines(), step.depth});
  body.chain(false);
  body.chain(true);
  body.locate();
  constants.insert(constants.end(), {{"STRIDE", step.stride},
                                     {"LINES", draft.for_all_members(step.problem.member_lines())},
                                     {"DEPTH", step.depth},
                                     {"GROUP_SIZE", step.group_size}});
  draft.add_template(stem, constants);
  outline.group_size = as_size(step.group_size);
  return draft.finish(heading, std::move(outline), groups_of(step.problem, step.depth, groups), {},
                      {call});
}

Launch launch_of(const SquareTranspose& step, const DeviceProfile& profile,
                 const Heading& heading) {
  Draft draft({&step.problem}, profile, 1, step.side * step.side * std::abs(step.stride));
  draft.add_local_array("pair_t", "tiles", 2 * step.tile * (step.tile + 1) * step.depth,
                        complex_bytes(step.problem.precision));
  if (step.group_size > 1) draft.note_barrier();
  const Int tiles = ceil_div(step.side, step.tile);
  return permutation_launch(
      draft, heading, step,
      {.kernel = format("transpose_{}", step.side),
       .summary = format("Transposes squares of {0} x {0} in place, by tiles of {1} x {1}.",
                         step.side, step.tile)},
      tiles * (tiles + 1) / 2, {{"SIDE", step.side}, {"TILE", step.tile}}, "square_transpose",
      "transpose(&io, tiles, group);");
}

Launch launch_of(const LineSwap& step, const DeviceProfile& profile, const Heading& heading) {
  Draft draft({&step.problem}, profile, 1, step.rows * step.columns * std::abs(step.stride));
  const std::vector<Int> leaders = cycle_leaders(step.columns, step.rows - 1);
  const Int cycles = std::ssize(leaders);
  draft.table("leaders",
              index_table(format("leaders {} {}", step.rows, step.columns), cycles, step.rows,
                          [leaders]() -> const std::vector<Int>& { return leaders; }));
  return permutation_launch(draft, heading, step,
                            {.kernel = format("swap_lines_{}x{}", step.rows, step.columns),
                             .summary = format("Reorders {} rows of {} in place along {}.",
                                               step.rows, step.columns, counted(cycles, "cycle"))},
                            cycles * ceil_div(step.columns, step.columns_per_group),
                            {{"ROWS", step.rows},
                             {"COLUMNS", step.columns},
                             {"STRIP", step.columns_per_group},
                             {"CYCLES", cycles}},
                            "line_swap", "swap_lines(&io, group);");
}

}  // namespace

Launch emit(const Step& step, const DeviceProfile& profile, const Heading& heading) {
  return std::visit([&](const auto& one) { return launch_of(one, profile, heading); }, step);
}

}  // namespace fftsmith
