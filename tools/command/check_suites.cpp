#include "tools/command/check_suites.hpp"

#include <algorithm>

#include "fftsmith/error.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {
namespace {

constexpr Names<Kind, 21> kind_names{{
    {"complex", Kind::complex},     {"real", Kind::real_to_complex},
    {"r2c", Kind::real_to_complex}, {"real", Kind::complex_to_real},
    {"c2r", Kind::complex_to_real}, {"dct", Kind::dct1},
    {"dct1", Kind::dct1},           {"dct", Kind::dct2},
    {"dct2", Kind::dct2},           {"dct", Kind::dct3},
    {"dct3", Kind::dct3},           {"dct", Kind::dct4},
    {"dct4", Kind::dct4},           {"dst", Kind::dst1},
    {"dst1", Kind::dst1},           {"dst", Kind::dst2},
    {"dst2", Kind::dst2},           {"dst", Kind::dst3},
    {"dst3", Kind::dst3},           {"dst", Kind::dst4},
    {"dst4", Kind::dst4},
}};
constexpr std::string_view every_kind = "complex,real,dct,dst";

/// Those of --kinds, or else of --real, --dct or --dst, or else `otherwise`.
std::vector<Kind> chosen_kinds(const CheckSettings& settings, std::string_view otherwise) {
  const Kind flagged = settings.request.problem.transform.kind;
  if (flagged != Kind::complex) return {flagged};
  std::vector<Kind> kinds = settings.space.kinds;
  if (kinds.empty()) kinds = parse_kinds(settings.request.real ? "real" : otherwise);
  if (const std::optional<Direction> only = settings.request.problem.options.only_direction) {
    std::erase(kinds, only == Direction::forward ? Kind::complex_to_real : Kind::real_to_complex);
  }
  return kinds;
}

bool lacks_double(const std::string& profile) try {
  if (!profile.empty())
    outline({.shape = {2}, .precision = Precision::float64}, {.profile = profile});
  return false;
} catch (const Error& error) {
  return error.code() == ErrorCode::no_double;
}

std::vector<Precision> chosen_precisions(const CheckSettings& settings, const DeviceInfo& device) {
  if (settings.request.precision) return {*settings.request.precision};
  if (!device.has_double || lacks_double(settings.request.problem.options.profile))
    return {Precision::float32};
  return {Precision::float32, Precision::float64};
}

Problem problem_of(const CheckSettings& settings, Transform transform) {
  Problem problem = settings.request.problem;
  problem.transform = std::move(transform);
  if (problem.on_device) verify::require_closed_form(problem);
  return problem;
}

/// The kinds for a SHAPE or --lengths. Without --inverse, only what has one gets its way back.
std::vector<Kind> flagged_kinds(const CheckSettings& settings) {
  const Request& request = settings.request;
  std::vector<Kind> kinds = chosen_kinds(settings, "complex");
  const Transform& flagged = request.problem.transform;
  const bool lacks_fourier_axis =
      !flagged.axis_kinds.empty() && std::ranges::count(flagged.axis_kinds, Kind::complex) == 0;
  if (!request.problem.options.only_direction &&
      (request.stft.length > 0 || !request.windows.empty() || flagged.quantity != Quantity::value))
    std::erase(kinds, Kind::complex_to_real);
  if (!request.filter.shape.empty() || (request.axes && request.axes->empty()) ||
      lacks_fourier_axis) {
    std::ranges::replace_if(kinds, is_half_complex, Kind::real);
    kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
  }
  return kinds;
}

Problem flagged_problem(const CheckSettings& settings, Shape shape, Kind kind) {
  Request request = settings.request;
  request.real = is_half_complex(kind) || kind == Kind::real;
  request.problem.transform.kind = request.real ? Kind::complex : kind;
  Transform transform = request.for_shape(std::move(shape)).transform;
  transform.kind = kind;
  transform.forward_scale = transform.inverse_scale = settings.request.scale;
  // Without --inverse the flags describe the forward transform, and this is the way back.
  if (kind == Kind::complex_to_real && !settings.request.problem.options.only_direction) {
    std::swap(transform.input, transform.output);
  }
  return problem_of(settings, transform);
}

verify::Suite suite_of(const std::vector<Problem>& problems) {
  return {problems.size(), [problems](std::size_t place) { return problems[place]; }};
}

verify::Suite shapes_suite(const CheckSettings& settings) {
  std::vector<Problem> problems;
  for (const Shape& shape : settings.shapes) {
    for (const Kind kind : flagged_kinds(settings)) {
      problems.push_back(flagged_problem(settings, shape, kind));
    }
  }
  return suite_of(problems);
}

verify::Suite lengths_suite(const CheckSettings& settings, Range lengths) {
  const std::vector<Kind> kinds = flagged_kinds(settings);
  const std::size_t count = lengths.last - lengths.first + 1;
  return {checked_product({count, kinds.size()}), [=, &settings](std::size_t place) {
            const Kind kind = kinds[place / count];
            const std::size_t length = lengths.first + place % count;
            return flagged_problem(settings, {std::max(length, verify::least_length(kind))}, kind);
          }};
}

verify::Suite random_suite(const CheckSettings& settings, const DeviceInfo& device,
                           std::size_t count) {
  verify::ProblemSpace space = settings.space;
  space.kinds = chosen_kinds(settings, every_kind);
  space.precisions = chosen_precisions(settings, device);
  space.options = settings.request.problem.options;
  return {verify::has_problems(space) ? count : 0, [space, &settings](std::size_t place) {
            Problem problem = verify::random_problem(space, settings.request.problem.seed, place);
            problem.guard = settings.request.problem.guard;
            return problem;
          }};
}

verify::Suite self_test_suite(const CheckSettings& settings, const DeviceInfo& device) {
  const std::vector<Kind> kinds = chosen_kinds(settings, every_kind);
  const std::vector<Precision> precisions = chosen_precisions(settings, device);
  std::vector<Problem> problems;
  for (const Schedule schedule : {Schedule::cooperative, Schedule::lanes}) {
    const Schedule asked = settings.request.problem.options.schedule;
    if (asked != Schedule::automatic && asked != schedule) continue;
    for (Problem listed : listed_suite("self-test", 1)) {
      Transform& transform = listed.transform;
      const Kind kind = transform.kind == Kind::real ? Kind::real_to_complex : transform.kind;
      if (precisions.size() == 1) transform.precision = precisions.front();
      if (std::ranges::count(kinds, kind) == 0) continue;
      Problem& problem = problems.emplace_back(problem_of(settings, transform));
      problem.input_offset = listed.input_offset;
      problem.callbacks = listed.callbacks;
      problem.options.schedule = schedule;
      if (listed.options.effort != Effort::estimate) problem.options.effort = listed.options.effort;
      for (const auto limit :
           {&Options::max_scratch_bytes, &Options::split_threshold, &Options::max_local_bytes}) {
        if (!(problem.options.*limit)) problem.options.*limit = listed.options.*limit;
      }
    }
  }
  return suite_of(problems);
}

}  // namespace

std::vector<Kind> parse_kinds(std::string_view text) { return parse_words(text, kind_names); }

verify::Suite chosen_suite(const CheckSettings& settings, const DeviceInfo& device) {
  if (!settings.shapes.empty()) return shapes_suite(settings);
  if (settings.lengths) return lengths_suite(settings, *settings.lengths);
  if (settings.random_count) return random_suite(settings, device, *settings.random_count);
  return self_test_suite(settings, device);
}

}  // namespace fftsmith::tools
