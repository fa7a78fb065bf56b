#include "generator/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "generator/model/fail.hpp"
#include "generator/plan/batch.hpp"
#include "generator/plan/general.hpp"
#include "generator/schedule/schedulers.hpp"
#include "generator/tuning/tuned_planner.hpp"

namespace fftsmith {
namespace {

std::vector<Launch> launches_of(const std::vector<Step>& steps, const DeviceProfile& profile,
                                const std::string& title, const char* name) {
  std::vector<Launch> launches;
  launches.reserve(steps.size());
  for (const Step& step : steps)
    launches.push_back(
        emit(step, profile, {fmt::format("{}{}_", name, launches.size() + 1), title}));
  return launches;
}

/// Cuts the members into even pieces that every launch can take, and lists the steps.
std::vector<StepOutline> divide(LaunchList& list, Int members) {
  Int most = list.fixed_piece.value_or(members);
  for (const Launch& launch : list.launches) most = std::min(most, launch.most_members);
  list.piece = list.fixed_piece.value_or(ceil_div(members, ceil_div(members, most)));

  std::vector<StepOutline> steps;
  for (const Int count : {list.piece, members % list.piece}) {
    for (std::size_t i = 0; count > 0 && i < list.launches.size(); ++i) {
      for (StepOutline& step : list.launches[i].steps(count)) {
        step.repeats = count == list.piece ? as_size(members / count) : 1;
        steps.push_back(std::move(step));
      }
    }
  }
  return steps;
}

/// Fills in all that depends on the batch.
void set_batch(Program& program, const Transform& transform, const Geometry& geometry) {
  program.geometry = geometry;
  program.by_members = with_outer_loops_in_batch(geometry);
  Outline whole = program.common;
  whole.input_shape = geometry.for_users<std::size_t>(geometry.input, &Array::shape);
  whole.output_shape = geometry.for_users<std::size_t>(geometry.output, &Array::shape);
  whole.input_bytes = as_size(geometry.input.end_byte());
  whole.output_bytes = as_size(geometry.output.end_byte());
  if (transform.placement == Placement::in_place)
    whole.input_bytes = whole.output_bytes = std::max(whole.input_bytes, whole.output_bytes);
  for (LaunchList& list : program.lists) {
    const bool is_filter = list.directions.empty();
    list.outline.steps = divide(list, is_filter ? 1 : program.by_members.batch());
    whole.scratch_bytes =
        std::max(whole.scratch_bytes, as_size(list.scratch_bytes * list.members_in_scratch()));
    if (is_filter) whole.filter_steps = list.outline.steps;
  }
  for (LaunchList& list : program.lists) {
    std::vector<StepOutline> steps = std::move(list.outline.steps);
    list.outline = whole;
    list.outline.steps = std::move(steps);
  }
}

/// None unless the effort asks for the general kernel and that can do the job. A callback has to be
/// compiled in any case, and a conversion keeps digits that the kernel's floats would lose.
std::vector<Pipeline> general_pipelines(const Transform& transform, const Geometry& geometry,
                                        const DeviceProfile& profile, const Options& options) try {
  if (!starts_quick(options.effort) || transform.has_callbacks() || geometry.axes.empty())
    return {};
  // A launch on fewer points takes little more than its start. A plan that adapts is not slow for
  // long.
  constexpr Int many_points = Int{1} << 19;
  const Int member_points = product(geometry.lengths) / geometry.batch();
  const GeneralBuild build = general_build(
      transform.precision, profile,
      options.effort == Effort::adaptive || member_points < many_points / typical_batch(geometry));
  if (build.elements == 0) return {};
  Planner planner(profile, scratch_cap_of(options), build);
  return plan_transform(planner, transform, geometry,
                        directions_of(transform, options.only_direction), Aim::batch_class);
} catch (const Error& error) {
  if (error.code() != ErrorCode::does_not_fit) throw;
  return {};
}

Int table_bytes(const std::vector<LaunchList>& lists, const DeviceProfile& profile) {
  std::map<std::string, Int> sizes;
  for (const LaunchList& list : lists) {
    for (const Launch& launch : list.launches) {
      for (const Argument& argument : launch.arguments) {
        if (const auto* table = std::get_if<Table>(&argument)) sizes[table->key] = table->bytes;
      }
    }
  }
  Int total = 0;
  for (const auto& [key, bytes] : sizes) {
    if (bytes > profile.max_buffer_bytes) {
      fail(ErrorCode::does_not_fit,
           "a table of {} bytes is larger than the largest buffer of {}, {} bytes", bytes,
           profile.name, profile.max_buffer_bytes);
    }
    total += bytes;
  }
  return total;
}

}  // namespace

void check_device(const Transform& transform, const Geometry& geometry,
                  const DeviceProfile& profile) {
  const bool needs_double = transform.precision == Precision::float64 ||
                            geometry.input.type == Scalar::float64 ||
                            geometry.output.type == Scalar::float64 ||
                            (geometry.filter && geometry.filter->type == Scalar::float64);
  if (needs_double && !profile.has_double) {
    fail(ErrorCode::no_double,
         "{} has no double precision (cl_khr_fp64); use single precision or another device",
         profile.name);
  }
}

std::string title_of(const Transform& transform, const Geometry& geometry) {
  static constexpr std::array kinds{"complex FFT",
                                    "real-to-complex FFT",
                                    "complex-to-real FFT",
                                    "DCT-I",
                                    "DCT-II",
                                    "DCT-III",
                                    "DCT-IV",
                                    "DST-I",
                                    "DST-II",
                                    "DST-III",
                                    "DST-IV"};
  const char* const what = is_convolution(transform) ? "convolution"
                           : geometry.axes.empty()   ? "conversion"
                           : !transform.axis_kinds.empty()
                               ? "transform with mixed kinds"
                               : kinds.at(static_cast<std::size_t>(transform.kind));
  std::vector<Int> lengths;
  for (std::size_t dim = 1; dim < geometry.lengths.size(); ++dim) {
    if (geometry.is_axis(dim)) lengths.push_back(geometry.lengths[dim]);
  }
  return fmt::format("a {}{}{}{}", transform.stft ? "short-time " : "", what,
                     lengths.empty() ? "" : " of ", fmt::join(lengths, " x "));
}

Int Program::byte_of(const argument::Offset& offset, const LaunchList& list, Int first) const {
  const Buffer buffer = offset.memory.buffer;
  if (buffer == Buffer::scratch || buffer == Buffer::spectrum)
    return offset.scratch_bytes * list.members_in_scratch();
  if (first == 0) return 0;  // A program that fills a table has no geometry.
  const Array& array = buffer == Buffer::input ? by_members.input : by_members.output;
  return first * array.strides.front() * array.element_bytes;
}

Program generate(const Transform& transform, const DeviceProfile& profile, const Options& options) {
  const Geometry geometry = validate(transform);
  check_device(transform, geometry, profile);
  const std::vector<Pipeline> general = general_pipelines(transform, geometry, profile, options);
  const std::vector<Source> users = users_sources(options, profile);
  Program program = program_of(
      transform, geometry, profile,
      general.empty() ? plan_with_records(transform, geometry, profile, options, users) : general);
  program.is_general = !general.empty();
  program.is_open_ended = users.empty() && !options.max_scratch_bytes &&
                          std::ranges::none_of(program.lists, [](const LaunchList& list) {
                            return list.fixed_piece.has_value();
                          });
  return program;
}

Program generate_successor(const Transform& transform, const DeviceProfile& general_profile,
                           const DeviceProfile& profile, const Options& options) {
  if (!transform.filter && !options.caller_scratch) {
    Options estimating = options;
    estimating.effort = Effort::estimate;
    return generate(transform, profile, estimating);
  }
  const Geometry geometry = validate(transform);
  std::vector<Pipeline> pipelines =
      general_pipelines(transform, geometry, general_profile, options);
  for (Pipeline& pipeline : pipelines)
    pipeline.solution = specialised(std::move(pipeline.solution), profile);
  return program_of(transform, geometry, profile, pipelines);
}

std::optional<Program> for_other_batch(Program program, const Transform& transform,
                                       const Geometry& geometry, const DeviceProfile& profile,
                                       const Options& options) {
  const Geometry by_members = with_outer_loops_in_batch(geometry);
  if (!program.is_open_ended || options.max_scratch_bytes ||
      !users_sources(options, profile).empty() || !is_open_ended(transform, by_members) ||
      std::ranges::any_of(program.lists, [&](const LaunchList& list) {
        return !list.directions.empty() &&
               list.scratch_bytes > profile.max_buffer_bytes /
                                        std::min(by_members.batch(), list.most_members_in_scratch);
      }))
    return {};
  set_batch(program, transform, geometry);
  return program;
}

Program program_of(const Transform& transform, const Geometry& geometry,
                   const DeviceProfile& profile, const std::vector<Pipeline>& pipelines) {
  Program program{
      .geometry = geometry,
      .common = {.device = profile.name,
                 .schedule = schedulers_for(profile).front()->family(),
                 .split_threshold = as_size(split_threshold(transform.precision, profile))}};
  program.parameters = parameters_of(transform);
  const std::string title = title_of(transform, geometry);
  for (const auto& [directions, solution, planned_members, piece, is_for_whole_batch] : pipelines) {
    const double launching = as_real(std::ssize(solution.steps)) * profile.launch_cycles;
    program.lists.push_back({directions, launches_of(solution.steps, profile, title, "step"),
                             solution.scratch_bytes, piece, is_for_whole_batch,
                             (solution.cycles - launching) / as_real(planned_members), launching,
                             solution.most_members_in_scratch});
    if (!transform.filter) continue;
    program.lists.push_back({{},
                             launches_of(solution.filter_steps, profile, title, "filter"),
                             solution.filter_scratch_bytes});
    program.common.spectrum_bytes = as_size(solution.spectrum_bytes);
  }
  program.common.table_bytes = as_size(table_bytes(program.lists, profile));
  for (const LaunchList& list : program.lists) {
    for (const Launch& launch : list.launches) {
      for (const Argument& argument : launch.arguments) {
        const auto* table = std::get_if<Table>(&argument);
        if (table == nullptr || !table->on_device || program.table_launches.contains(table->key))
          continue;
        program.table_launches[table->key] = launches_of(
            chirp_spectrum_steps(*table->on_device, profile).steps, profile, title, "table");
      }
      for (const StepOutline& step :
           launch.shared_by.empty() ? std::span(&launch.outline, 1) : std::span(launch.shared_by)) {
        program.writes_input = program.writes_input || step.writes == "input";
        program.reads_output = program.reads_output || step.reads == "output";
      }
      program.shares_launches = program.shares_launches || !launch.shared_by.empty();
    }
  }
  set_batch(program, transform, geometry);
  return program;
}

Outline outline(const Transform& transform, const Options& options) {
  const DeviceProfile profile = apply_options(named_profile(options.profile), options);
  return outline_of(generate(transform, profile, options), options);
}

Outline outline_of(const Program& program, const Options& options) {
  const Outline& folded = program.lists.front().outline;
  return options.fold_pieces ? folded : unfolded(folded);
}

Outline unfolded(Outline outline) {
  const std::vector<StepOutline> folded = std::exchange(outline.steps, {});
  for (const StepOnPiece& launch : launch_order(folded))
    outline.steps.emplace_back(folded[launch.step]).repeats = 1;
  return outline;
}

std::vector<StepOnPiece> launch_order(const std::vector<StepOutline>& steps) {
  std::vector<StepOnPiece> order;
  const auto repeated = as_size(
      std::ranges::count_if(steps, [](const StepOutline& step) { return step.repeats > 1; }));
  for (std::size_t piece = 0; repeated > 0 && piece < steps.front().repeats; ++piece) {
    for (std::size_t step = 0; step < repeated; ++step)
      order.push_back({step, static_cast<Int>(piece)});
  }
  for (std::size_t step = repeated; step < steps.size(); ++step) order.push_back({step, 0});
  return order;
}

}  // namespace fftsmith
