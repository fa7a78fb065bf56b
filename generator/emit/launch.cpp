#include "generator/emit/launch.hpp"

#include <algorithm>

#include "generator/emit/chains.hpp"
#include "generator/emit/conversion_launch.hpp"
#include "generator/emit/layout.hpp"
#include "generator/emit/schedules.hpp"
#include "generator/emit/slots.hpp"
#include "generator/emit/tables.hpp"
#include "generator/plan/footprint.hpp"
#include "kernel_templates.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// A DFT of length 1 moves its value, unless a DCT's links rotate that.
bool is_copy(const Problem& problem) {
  const auto rotates = [](const Link& link) { return std::holds_alternative<link::Rotate>(link); };
  return product(lengths_of(problem.axes)) == 1 && !problem.filter &&
         std::ranges::none_of(problem.out.links, rotates);
}

std::string summary_of(const FftKernel& kernel) {
  const Problem& problem = kernel.problem;
  const std::string lengths = fmt::to_string(fmt::join(lengths_of(problem.axes), " x "));
  const char* precision = problem.precision == Precision::float32 ? "single" : "double";
  if (is_copy(problem))
    return format("Copies {} in {} precision.", counted(problem.lines(), "value"), precision);

  const char* what = "complex transform";
  if (problem.real)
    what = problem.mirrored ? "complex-to-real transform" : "real-to-complex transform";
  if (problem.filter) what = problem.real ? "real convolution" : "complex convolution";
  if (problem.filter && problem.filter->chirp) what = "Bluestein convolution";
  std::string summary =
      format("{} of length {} in {} precision", counted(problem.lines(), what), lengths, precision);
  if (const Factoring& first = kernel.choice.axes.front(); first.prime > 0) {
    summary += format(", by Rader's algorithm over {}", fmt::join(first.rader_radices, " x "));
  }
  if (problem.resolved > 1)
    summary +=
        format(", with the twiddles of length {}", problem.resolved * problem.axes.front().length);
  return summary + ".";
}

std::string note_on(const Factoring& factoring, const std::string& axis) {
  std::string note = format("Axis {}:", axis);
  if (!factoring.radices.empty()) note += format(" radices {}", fmt::join(factoring.radices, ", "));
  if (factoring.prime > 0) {
    note += format("{} {} by Rader's convolution with radices {}",
                   factoring.radices.empty() ? "" : ", then", factoring.prime,
                   fmt::join(factoring.rader_radices, ", "));
  }
  return note + ".";
}

/// Unstaged, the butterflies meet both halves of a real signal's spectrum.
FftKernel with_fold(FftKernel kernel) {
  Problem& problem = kernel.problem;
  if (problem.has_half_spectrum() && !kernel.choice.stage_out) {
    link_out(problem,
             link::Fold{problem.axes.front().length, kernel.choice.axes.front().first_radix()});
  }
  return kernel;
}

Launch launch_of(const FftKernel& planned, const DeviceProfile& profile, const Heading& heading) {
  const FftKernel kernel = with_fold(planned);
  const Problem& problem = kernel.problem;
  const KernelChoice& choice = kernel.choice;
  const Int lanes = lane_count(problem.precision, profile);
  const Tile tile = lay_out(kernel, profile);
  Draft draft(problem, profile, lanes);
  if (lanes == 1)
    draft.limit_registers(footprint(shape_of(planned.problem), choice, profile).register_limit);
  define_chains(draft);
  define_locate(draft, choice.lines);
  define_swizzle(draft, tile);
  if (tile.size > 0)
    draft.add_local_array("complex_t", "tile", tile.size, complex_bytes(problem.precision) * lanes);
  const Writer body =
      lanes > 1 ? lanes_body(draft, tile, choice) : cooperative_body(draft, tile, choice);

  const std::vector<Int> lengths = lengths_of(problem.axes);
  const char* verb = problem.filter ? "convolve" : problem.real ? "real_fft" : "fft";
  StepOutline outline{
      .kernel = is_copy(problem) ? "copy" : format("{}_{}", verb, fmt::join(lengths, "x")),
      .summary = summary_of(kernel),
      .transforms_per_group = as_size(choice.lines),
      .group_size = as_size(choice.group_size),
      .groups = as_size(ceil_div(problem.lines(), choice.lines))};
  std::vector<std::string> notes;
  for (std::size_t axis = 0; axis < lengths.size() && product(lengths) > 1; ++axis) {
    const Factoring& factoring = choice.axes[axis];
    outline.lengths.push_back(as_size(lengths[axis]));
    outline.radices.emplace_back(factoring.radices.begin(), factoring.radices.end());
    if (factoring.prime > 0) outline.radices.back().push_back(as_size(factoring.prime));
    notes.push_back(note_on(factoring, axis_name(problem, axis)));
  }
  notes.push_back(format("Lines in a group: {}{}.", choice.lines,
                         lanes > 1 ? format(", in vectors of {} lanes", lanes) : ""));
  return draft.finish(heading, std::move(outline), notes, body);
}

/// Sets a template to work on the step's memory. `groups` is for each block of `depth` lines.
Launch permutation_launch(Draft& draft, const Heading& heading, const Permutation& step,
                          StepOutline outline, Int groups, Constants constants,
                          std::string_view kernel_template, const char* call) {
  define_chains(draft);
  define_locate(draft, step.depth);
  constants.insert(constants.end(), {{"STRIDE", step.stride},
                                     {"LINES", step.problem.lines()},
                                     {"DEPTH", step.depth},
                                     {"GROUP_SIZE", step.group_size}});
  draft.add_template(kernel_template, constants);

  Writer body;
  body.verbatim(call);
  outline.group_size = as_size(step.group_size);
  outline.groups = as_size(groups * ceil_div(step.problem.lines(), step.depth));
  return draft.finish(heading, std::move(outline), {}, body);
}

Launch launch_of(const SquareTranspose& step, const DeviceProfile& profile,
                 const Heading& heading) {
  Draft draft(step.problem, profile, 1, step.side * step.side * std::abs(step.stride));
  draft.add_local_array("pair_t", "tiles", 2 * step.tile * (step.tile + 1) * step.depth,
                        complex_bytes(step.problem.precision));
  if (step.group_size > 1) draft.note_barrier();
  const Int tiles = ceil_div(step.side, step.tile);
  return permutation_launch(
      draft, heading, step,
      {.kernel = format("transpose_{}", step.side),
       .summary = format("Transposes {0} of {1} x {1} in place, by tiles of {2} x {2}.",
                         counted(step.problem.lines(), "square"), step.side, step.tile)},
      tiles * (tiles + 1) / 2, {{"SIDE", step.side}, {"TILE", step.tile}},
      templates::square_transpose, "transpose(io, tiles, group);");
}

Launch launch_of(const LineSwap& step, const DeviceProfile& profile, const Heading& heading) {
  Draft draft(step.problem, profile, 1, step.rows * step.columns * std::abs(step.stride));
  const std::vector<Int> leaders = cycle_leaders(step.columns, step.rows - 1);
  const Int cycles = std::ssize(leaders);
  draft.table("leaders",
              index_table(format("leaders {} {}", step.rows, step.columns), cycles, step.rows,
                          [leaders]() -> const std::vector<Int>& { return leaders; }));
  return permutation_launch(draft, heading, step,
                            {.kernel = format("swap_lines_{}x{}", step.rows, step.columns),
                             .summary = format("Reorders {} rows of {} in place along {}, for {}.",
                                               step.rows, step.columns, counted(cycles, "cycle"),
                                               counted(step.problem.lines(), "transform"))},
                            cycles * ceil_div(step.columns, step.columns_per_group),
                            {{"ROWS", step.rows},
                             {"COLUMNS", step.columns},
                             {"STRIP", step.columns_per_group},
                             {"CYCLES", cycles}},
                            templates::line_swap, "swap_lines(io, group);");
}

}  // namespace

Launch emit(const Step& step, const DeviceProfile& profile, const Heading& heading) {
  return std::visit([&](const auto& one) { return launch_of(one, profile, heading); }, step);
}

}  // namespace fftsmith
