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
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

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

/// Returns the statement that takes a group's lines from load to store.
std::string write_body(Body& body, const KernelChoice& choice, const DeviceProfile& profile,
                       const std::string& group, Statements& notes) {
  choice.scheduler->write(body, choice, profile);
  const Int lanes = body.draft.lanes();
  notes.push_back(format("Lines at a time: {}{}.", choice.lines,
                         lanes > 1 ? format(", in vectors of {} lanes", lanes) : ""));
  return body.finish(name_of(body.problem), "Takes a group's lines from load to store.", group);
}

/// A function for each part, and a kernel that calls them in turn.
Launch launch_of(FusedKernel kernel, const DeviceProfile& profile, const Heading& heading) {
  Draft draft = draft_of(kernel.parts, profile);
  StepOutline outline{.transforms_per_group = as_size(kernel.members_per_group),
                      .group_size = as_size(kernel.parts.front().choice.group_size)};
  Statements notes;
  const std::string calls = calls_of(kernel, draft, profile, outline, notes);
  const Problem& any = kernel.parts.front().problem;
  const Int per_group = any.lines() / kernel.members * kernel.members_per_group;
  return draft.finish(heading, std::move(outline), groups_of(any, per_group, kernel.cluster_size),
                      notes, {calls});
}

Launch launch_of(const FftKernel& kernel, const DeviceProfile& profile, const Heading& heading) {
  return launch_of(FusedKernel{{kernel}, kernel.problem.lines(), kernel.choice.lines}, profile,
                   heading);
}

/// A function for each step, and a kernel that calls the one whose turn it is.
Launch launch_of(SharedLaunch shared, const DeviceProfile& profile, const Heading& heading) {
  Draft draft = draft_of(shared.parts, profile);
  draft.offer("shared_launch");
  const Int group_size = shared.parts.front().choice.group_size;
  StepOutline outline{.summary = format("{} steps in one launch.", shared.parts.size()),
                      .group_size = as_size(group_size)};
  std::vector<StepOutline> steps;
  Statements notes;
  Writer calls;
  std::optional<Writer::Block> loop;
  loop.emplace(calls.block(
      "for (uint ticket = UINT_MAX; (ticket = next_ticket(&io, drawn, ticket)) < tickets(&io);)"));
  calls.line("const turn_t turn = turn_of(ticket);");
  std::vector<Int> starts{0};
  for (const FftKernel& part : shared.parts) {
    const auto& [problem, choice] = part;
    const Int groups = shared.groups_in_slice(part);
    Body body(draft, problem, {problem.member_lines(), choice.lines, shared.lines_in_slice(part)});
    StepOutline& step =
        steps.emplace_back(StepOutline{.reads = name_of(body.input.side.buffer),
                                       .writes = name_of(body.output.side.buffer),
                                       .transforms_per_group = as_size(choice.lines),
                                       .groups = as_size(shared.slices * groups),
                                       .shares_launch = starts.size() > 1});
    Statements axes;
    describe(part, step, axes);
    notes.push_back(format("Step {}: {}", steps.size(), step.summary));
    notes.insert(notes.end(), axes.begin(), axes.end());
    outline.kernel += (step.shares_launch ? "_and_" : "") + step.kernel;
    calls.line("{}if (turn.step == {}) {}", step.shares_launch ? "else " : "", steps.size() - 1,
               write_body(body, choice, profile,
                          format("(count_t)turn.slice * {} + turn.group", groups), notes));
    starts.push_back(starts.back() + groups);
  }
  // The whole group must have ended before its ticket counts.
  if (group_size > 1) calls.verbatim(draft.barrier(true));
  loop.reset();
  notes.push_back(format("A member has {}, and each step lags by {}.",
                         counted(shared.slices, "slice"), shared.lag));

  draft.add_counters();
  draft.add_macros({{"STEPS", std::ssize(steps)},
                    {"FIRST_GROUPS", format("{{{}}}", fmt::join(starts, ","))},
                    {"GROUPS", starts.back()},
                    {"SLICES", draft.for_all_members(shared.slices)},
                    {"LAG", shared.lag},
                    {"SLOTS", shared.slots},
                    {"SPACING", SharedLaunch::counter_spacing / 4},
                    {"GROUP_SIZE", group_size}});
  draft.define("void", "wait_for_group", "void", {group_size > 1 ? draft.barrier(true) : ""});
  draft.use("next_ticket");
  // A member's first step should spread evenly over the units, so no more work-groups start than
  // one step can use.
  Int widest = 0;
  for (const StepOutline& step : steps) widest = std::max(widest, static_cast<Int>(step.groups));
  Launch launch = draft.finish(heading, std::move(outline),
                               [widest, most = shared.resident_groups](Int members) {
                                 return std::min(members * widest, most);
                               },
                               notes, {calls.text()});
  launch.most_members =
      std::min(launch.most_members, SharedLaunch::most_tickets / shared.tickets(1));
  launch.shared_by = std::move(steps);
  return launch;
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

Draft draft_of(std::vector<FftKernel>& parts, const DeviceProfile& profile) {
  std::vector<const Problem*> problems(parts.size());
  std::ranges::transform(parts, problems.begin(), add_fold);
  const Scheduler& scheduler = *parts.front().choice.scheduler;
  return {problems, profile, scheduler.limits(problems.front()->precision, profile).lanes};
}

std::string calls_of(const FusedKernel& kernel, Draft& draft, const DeviceProfile& profile,
                     StepOutline& outline, Statements& notes) {
  Writer calls;
  const bool has_clusters = kernel.cluster_size > 1;
  const auto wait_for_cluster = [&](bool hands_over) {
    if (has_clusters) calls.line("{}({});", draft.use("wait_for_cluster"), hands_over);
  };
  if (has_clusters) {
    draft.form_clusters(kernel.cluster_size);
    draft.note_barrier();
    outline.summary = format("In clusters of {} groups: ", kernel.cluster_size);
  }
  wait_for_cluster(false);
  for (const FftKernel& part : kernel.parts) {
    const auto& [problem, choice] = part;
    const Int lines = problem.lines();
    Body body(
        draft, problem,
        {problem.member_lines(), choice.lines, lines / kernel.members * kernel.members_per_group});
    describe(part, outline, notes);

    const Int rounds = body.sharing.rounds();
    std::optional<Writer::Block> loop;
    if (has_clusters) {
      loop.emplace(
          calls.block("NO_UNROLL for (uint round = {0}({1}, 0); round < {0}({1}, 1); ++round)",
                      draft.use("first_round"), rounds));
    } else if (rounds > 1) {
      loop.emplace(calls.block("NO_UNROLL for (uint round = 0; round < {}; ++round)", rounds));
    }
    calls.verbatim(write_body(body, choice, profile,
                              rounds > 1 ? format("group * {} + round", rounds) : "group", notes));
    if (choice.group_size > 1 && (rounds > 1 || &part != &kernel.parts.back()))
      calls.verbatim(draft.barrier(draft.is_in_place()));
    loop.reset();
    wait_for_cluster(&part != &kernel.parts.back());
  }
  return calls.text();
}

std::vector<StepOutline> Launch::steps(Int members) const {
  if (shared_by.empty()) {
    std::vector<StepOutline> one{outline};
    one.front().groups = as_size(groups(members));
    return one;
  }
  std::vector<StepOutline> all = shared_by;
  for (StepOutline& step : all) {
    step.kernel = outline.kernel;
    step.group_size = outline.group_size;
    step.groups *= as_size(members);
    step.local_bytes = outline.local_bytes;
    step.source = outline.source;
  }
  return all;
}

Launch emit(const Step& step, const DeviceProfile& profile, const Heading& heading) {
  return std::visit([&](const auto& one) { return launch_of(one, profile, heading); }, step);
}

}  // namespace fftsmith
