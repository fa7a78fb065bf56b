#include "generator/program.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "generator/model/fail.hpp"
#include "generator/schedule/schedulers.hpp"
#include "generator/tuning/tuned_planner.hpp"

namespace fftsmith {
namespace {

std::vector<std::size_t> shape_of(const Array& array) {
  return {array.shape.begin() + 1, array.shape.end()};
}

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

/// Makes the launch begin with the batch's member `first`, and move on by `members` with each
/// piece.
void set_offsets(Launch& launch, Int first, Int members, const Geometry& geometry) {
  for (Argument& argument : launch.arguments) {
    auto* offset = std::get_if<argument::Offset>(&argument);
    if (offset == nullptr || offset->memory.buffer == Buffer::scratch ||
        offset->memory.buffer == Buffer::spectrum)
      continue;
    const Array& array = offset->memory.buffer == Buffer::input ? geometry.input : geometry.output;
    const Int member_bytes = array.strides.front() * array.element_bytes;
    offset->extra_bytes += first * member_bytes;
    offset->piece_bytes = members * member_bytes;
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
  const char* const what = transform.filter ? "convolution"
                           : geometry.axes.empty()
                               ? "conversion"
                               : kinds.at(static_cast<std::size_t>(transform.kind));
  return fmt::format("a {} of {}{}", what, fmt::join(transform.shape, " x "),
                     transform.batch > 1 ? fmt::format(", batch {}", transform.batch) : "");
}

void emit_all(std::vector<Launch>& launches, const std::vector<Step>& steps,
              const DeviceProfile& profile, const std::string& title, const char* name) {
  for (const Step& step : steps)
    launches.push_back(
        emit(step, profile, {fmt::format("{}{}_", name, launches.size() + 1), title}));
}

std::vector<Launch> launches_of(const Pipeline& pipeline, const Geometry& geometry,
                                const DeviceProfile& profile, const std::string& title) {
  std::vector<Launch> launches;
  emit_all(launches, pipeline.solution.steps, profile, title, "step");
  emit_all(launches, pipeline.remainder.steps, profile, title, "step");
  const Int pieces = geometry.lengths.front() / pipeline.members;
  for (std::size_t step = 0; step < launches.size(); ++step) {
    const bool is_remainder = step >= pipeline.solution.steps.size();
    set_offsets(launches[step], is_remainder ? pieces * pipeline.members : 0, pipeline.members,
                geometry);
    launches[step].outline.repeats = is_remainder ? 1 : as_size(pieces);
  }
  return launches;
}

std::vector<StepOutline> outlines_of(const std::vector<Launch>& launches) {
  std::vector<StepOutline> outlines(launches.size());
  std::ranges::transform(launches, outlines.begin(), &Launch::outline);
  return outlines;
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

Program generate(const Transform& transform, const DeviceProfile& profile, const Options& options) {
  const Geometry geometry = validate(transform);
  check_device(transform, geometry, profile);
  return program_of(transform, geometry, profile,
                    TunedPlanner(transform, geometry, profile, options).plan());
}

Program program_of(const Transform& transform, const Geometry& geometry,
                   const DeviceProfile& profile, const std::vector<Pipeline>& pipelines) {
  Program program{geometry, {}};
  const std::string title = title_of(transform, geometry);
  Outline common{.device = profile.name,
                 .schedule = schedulers_for(profile).front()->family(),
                 .split_threshold = as_size(split_threshold(transform.precision, profile)),
                 .input_shape = shape_of(geometry.input),
                 .output_shape = shape_of(geometry.output),
                 .input_bytes = as_size(geometry.input.end_byte()),
                 .output_bytes = as_size(geometry.output.end_byte())};
  if (transform.placement == Placement::in_place)
    common.input_bytes = common.output_bytes = std::max(common.input_bytes, common.output_bytes);
  for (const Pipeline& pipeline : pipelines) {
    const Solution& solution = pipeline.solution;
    const double cycles = as_real(geometry.lengths.front() / pipeline.members) * solution.cycles +
                          pipeline.remainder.cycles;
    program.lists.push_back(
        {pipeline.directions, launches_of(pipeline, geometry, profile, title), {}, cycles});
    common.scratch_bytes = std::max({common.scratch_bytes, as_size(solution.scratch_bytes),
                                     as_size(pipeline.remainder.scratch_bytes)});
    if (!transform.filter) continue;
    emit_all(program.lists.emplace_back().launches, solution.filter_steps, profile, title,
             "filter");
    common.spectrum_bytes = as_size(solution.spectrum_bytes);
    common.filter_steps = outlines_of(program.lists.back().launches);
  }
  common.table_bytes = as_size(table_bytes(program.lists, profile));
  for (LaunchList& list : program.lists) {
    list.outline = common;
    list.outline.steps = outlines_of(list.launches);
    for (const StepOutline& step : list.outline.steps) {
      program.writes_input = program.writes_input || step.writes == "input";
      program.reads_output = program.reads_output || step.reads == "output";
    }
  }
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
