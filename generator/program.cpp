#include "generator/program.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "generator/model/fail.hpp"
#include "generator/plan/footprint.hpp"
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

/// The launch for the piece of the batch that begins with `member`.
Launch moved_to(Launch launch, Int member, const Geometry& geometry) {
  for (Argument& argument : launch.arguments) {
    auto* offset = std::get_if<argument::Offset>(&argument);
    if (offset == nullptr || offset->memory.buffer == Buffer::scratch ||
        offset->memory.buffer == Buffer::spectrum)
      continue;
    const Array& array = offset->memory.buffer == Buffer::input ? geometry.input : geometry.output;
    offset->extra_bytes += member * array.strides.front() * array.element_bytes;
  }
  return launch;
}

/// The first line of each kernel: what the whole plan computes.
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
  return fmt::format("// Written by fftsmith for a {} of {}{}.\n", what,
                     fmt::join(transform.shape, " x "),
                     transform.batch > 1 ? fmt::format(", batch {}", transform.batch) : "");
}

std::vector<Launch> emit_all(const std::vector<Step>& steps, const DeviceProfile& profile,
                             const std::string& title, const char* name,
                             std::size_t steps_before = 0) {
  std::vector<Launch> emitted;
  for (const Step& step : steps) {
    emitted.push_back(
        emit(step, profile, fmt::format("{}{}_", name, steps_before + emitted.size() + 1)));
    emitted.back().outline.source.insert(0, title);
  }
  return emitted;
}

std::vector<Launch> launches_of(const Course& course, const Geometry& geometry,
                                const DeviceProfile& profile, const std::string& title) {
  const std::vector<Launch> piece = emit_all(course.solution.steps, profile, title, "step");
  const std::vector<Launch> remainder =
      emit_all(course.remainder.steps, profile, title, "step", piece.size());
  const Int batch = geometry.lengths.front();
  std::vector<Launch> launches;
  for (Int member = 0; member < batch; member += course.members) {
    for (const Launch& launch : member + course.members <= batch ? piece : remainder) {
      launches.push_back(moved_to(launch, member, geometry));
    }
  }
  return launches;
}

std::vector<StepOutline> outlines_of(const std::vector<Launch>& launches) {
  std::vector<StepOutline> outlines(launches.size());
  std::ranges::transform(launches, outlines.begin(), &Launch::outline);
  return outlines;
}

Int table_bytes(const std::vector<Route>& routes, const DeviceProfile& profile) {
  std::map<std::string, Int> sizes;
  for (const Route& route : routes) {
    for (const Launch& launch : route.launches) {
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
                   const DeviceProfile& profile, const std::vector<Course>& courses) {
  Program program{geometry, {}};
  const std::string title = title_of(transform, geometry);
  Outline common{.device = profile.name,
                 .schedule = profile.schedule,
                 .split_threshold = as_size(split_threshold(transform.precision, profile)),
                 .input_shape = shape_of(geometry.input),
                 .output_shape = shape_of(geometry.output),
                 .input_bytes = as_size(geometry.input.end_byte()),
                 .output_bytes = as_size(geometry.output.end_byte())};
  if (transform.placement == Placement::in_place)
    common.input_bytes = common.output_bytes = std::max(common.input_bytes, common.output_bytes);
  for (const Course& course : courses) {
    const Solution& solution = course.solution;
    const double cycles = as_real(geometry.lengths.front() / course.members) * solution.cycles +
                          course.remainder.cycles;
    program.routes.push_back(
        {course.directions, launches_of(course, geometry, profile, title), {}, cycles});
    common.scratch_bytes = std::max({common.scratch_bytes, as_size(solution.scratch_bytes),
                                     as_size(course.remainder.scratch_bytes)});
    if (!transform.filter) continue;
    program.routes.push_back({{}, emit_all(solution.filter_steps, profile, title, "filter"), {}});
    common.spectrum_bytes = as_size(solution.spectrum_bytes);
    common.filter_steps = outlines_of(program.routes.back().launches);
  }
  common.table_bytes = as_size(table_bytes(program.routes, profile));
  for (Route& route : program.routes) {
    route.outline = common;
    route.outline.steps = outlines_of(route.launches);
    for (const StepOutline& step : route.outline.steps) {
      program.writes_input = program.writes_input || step.writes == "input";
      program.reads_output = program.reads_output || step.reads == "output";
    }
  }
  return program;
}

Outline outline(const Transform& transform, const Options& options) {
  const DeviceProfile profile = apply_options(named_profile(options.profile), options);
  return generate(transform, profile, options).routes.front().outline;
}

}  // namespace fftsmith
