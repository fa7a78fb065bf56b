#include "generator/program.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "generator/model/fail.hpp"
#include "generator/plan/footprint.hpp"
#include "generator/plan/whole_transform.hpp"

namespace fftsmith {
namespace {

std::size_t bytes_from_offset(const Array& array) {
  return as_size((array.highest + 1) * array.element_bytes);
}

void check_device(const Transform& transform, const DeviceProfile& profile) {
  if (transform.precision == Precision::float64 && !profile.has_double) {
    fail(ErrorCode::no_double,
         "{} has no double precision (cl_khr_fp64); use single precision or another device",
         profile.name);
  }
}

/// The launch for the piece of the batch that begins with `member`.
Launch moved_to(Launch launch, Int member, const Geometry& geometry) {
  for (Argument& argument : launch.arguments) {
    auto* offset = std::get_if<argument::Offset>(&argument);
    if (offset == nullptr || offset->memory.buffer == Buffer::scratch) continue;
    const Array& array = offset->memory.buffer == Buffer::input ? geometry.input : geometry.output;
    offset->extra_bytes += member * array.strides.front() * array.element_bytes;
  }
  return launch;
}

std::vector<Launch> launches_of(const Course& course, const Geometry& geometry,
                                const DeviceProfile& profile) {
  int kernels = 0;
  const auto emit_all = [&](const Solution& solution) {
    std::vector<Launch> emitted;
    for (const Step& step : solution.steps)
      emitted.push_back(emit(step, profile, fmt::format("step{}_", ++kernels)));
    return emitted;
  };
  const std::vector<Launch> piece = emit_all(course.solution);
  const std::vector<Launch> remainder = emit_all(course.remainder);

  const Int batch = geometry.lengths.front();
  std::vector<Launch> launches;
  for (Int member = 0; member < batch; member += course.members) {
    for (const Launch& launch : member + course.members <= batch ? piece : remainder) {
      launches.push_back(moved_to(launch, member, geometry));
    }
  }
  return launches;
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
  Program program{validate(transform), {}};
  check_device(transform, profile);
  const std::size_t no_cap = as_size(std::numeric_limits<Int>::max());
  Planner planner(profile,
                  static_cast<Int>(std::min(options.max_scratch_bytes.value_or(no_cap), no_cap)));

  Int scratch_bytes = 0;
  for (const Course& course :
       plan_transform(planner, transform, program.geometry,
                      directions_of(transform.kind, options.only_direction))) {
    program.routes.push_back(
        {course.directions, launches_of(course, program.geometry, profile), {}});
    scratch_bytes =
        std::max({scratch_bytes, course.solution.scratch_bytes, course.remainder.scratch_bytes});
  }

  const Outline common{.device = profile.name,
                       .schedule = profile.schedule,
                       .split_threshold = as_size(split_threshold(transform.precision, profile)),
                       .input_bytes = bytes_from_offset(program.geometry.input),
                       .output_bytes = bytes_from_offset(program.geometry.output),
                       .scratch_bytes = as_size(scratch_bytes),
                       .table_bytes = as_size(table_bytes(program.routes, profile))};
  for (Route& route : program.routes) {
    route.outline = common;
    for (const Launch& launch : route.launches) route.outline.steps.push_back(launch.outline);
  }
  return program;
}

Outline outline(const Transform& transform, const Options& options) {
  const DeviceProfile profile = apply_options(named_profile(options.profile), options);
  return generate(transform, profile, options).routes.front().outline;
}

}  // namespace fftsmith
