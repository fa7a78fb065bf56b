#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

bool is_trigonometric(Kind kind) { return kind >= Kind::dct1 && kind <= Kind::dst4; }

/// The length whose reciprocal undoes a forward and an inverse transform.
Exact logical_length(Kind kind, Int length) {
  if (kind == Kind::dct1) return static_cast<Exact>(2 * (length - 1));
  if (kind == Kind::dst1) return static_cast<Exact>(2 * (length + 1));
  return static_cast<Exact>(is_trigonometric(kind) ? 2 * length : length);
}

Exact scale_of(const Transform& transform, const Geometry& geometry, Direction direction) {
  Exact size = 1;
  for (const std::size_t axis : geometry.axes)
    size *= logical_length(transform.kind, geometry.lengths[axis]);
  const bool forward = direction == Direction::forward;
  const Exact own = forward ? transform.forward_scale : transform.inverse_scale;
  if (transform.norm == Norm::ortho) return own / std::sqrt(size);
  return transform.norm == (forward ? Norm::forward : Norm::backward) ? own / size : own;
}

/// Kernels compute forward transforms only: the inverse is the same between two conjugations.
void add_scaling(Problem& problem, const Transform& transform, const Geometry& geometry,
                 const std::vector<Direction>& directions) {
  const auto append = [&](Side& side, bool scales) {
    const auto effect = [&](Direction direction) {
      return link::Scale::Effect{scales ? scale_of(transform, geometry, direction) : 1,
                                 direction == Direction::inverse && side.format != Format::real};
    };
    const link::Scale scale{effect(directions.front()), effect(directions.back())};
    if (scale.forward != link::Scale::Effect{} || scale.inverse != link::Scale::Effect{}) {
      side.links.emplace_back(scale);
    }
  };
  append(problem.in, false);
  append(problem.out, true);
}

Problem problem_of(const Transform& transform, const Geometry& geometry) {
  const bool in_place = transform.placement == Placement::in_place;
  Problem problem{
      .in = {.buffer = Buffer::input,
             .format = geometry.input.format,
             .writable = geometry.may_overwrite_input,
             .callback = transform.load_callback ? &*transform.load_callback : nullptr},
      .out = {.buffer = in_place ? Buffer::input : Buffer::output,
              .format = geometry.output.format,
              .callback = transform.store_callback ? &*transform.store_callback : nullptr},
      .precision = transform.precision};
  problem.real = transform.kind == Kind::real_to_complex || transform.kind == Kind::complex_to_real;

  const auto dim = [&](std::size_t index) {
    return Dim{
        geometry.lengths[index], {geometry.input.strides[index]}, {geometry.output.strides[index]}};
  };
  for (std::size_t index = 0; index < geometry.lengths.size(); ++index) {
    const bool is_axis = std::ranges::count(geometry.axes, index) > 0;
    if (problem.real && index == geometry.axes.back()) continue;
    // A DCT of length 1 still scales; a DFT of length 1 is nothing.
    if (dim(index).length == 1 && !(is_axis && is_trigonometric(transform.kind))) continue;
    (is_axis ? problem.axes : problem.loops).push_back(dim(index));
  }
  // Neighbours in this order can share a kernel. The real axis must lead.
  std::ranges::stable_sort(problem.axes, {}, [&](const Dim& axis) {
    return problem.real ? std::abs(axis.out.stride) : -std::abs(axis.out.stride);
  });
  if (problem.real) problem.axes.insert(problem.axes.begin(), dim(geometry.axes.back()));
  return problem;
}

Kind inverse_of(Kind kind) {
  if (kind == Kind::dct2) return Kind::dct3;
  if (kind == Kind::dct3) return Kind::dct2;
  if (kind == Kind::dst2) return Kind::dst3;
  return kind == Kind::dst3 ? Kind::dst2 : kind;
}

Attempt attempt(Planner& planner, const Transform& transform, const Geometry& geometry,
                const std::vector<Direction>& directions) {
  Problem problem = problem_of(transform, geometry);
  add_scaling(problem, transform, geometry, directions);
  if (is_trigonometric(transform.kind)) {
    const bool forward = directions.front() == Direction::forward;
    return trigonometric(planner, problem, forward ? transform.kind : inverse_of(transform.kind),
                         transform.norm == Norm::ortho);
  }
  if (transform.kind == Kind::complex_to_real) return planner.solve(mirror(problem));
  Attempt best = planner.solve(problem);
  if (!problem.real && (!best || best->steps.size() > 1))
    keep_better(best, planner.solve(mirror(problem)));
  return best;
}

/// Keeps the launches of a plan few enough to list and to enqueue quickly.
constexpr Int most_pieces = 1024;

/// The whole batch at once if that fits, or else in the largest pieces that do.
std::optional<Course> course_of(Planner& planner, const Transform& transform, Geometry geometry,
                                const std::vector<Direction>& directions) {
  const Int batch = geometry.lengths.front();
  const bool is_divisible = lines_are_independent(problem_of(transform, geometry));
  const auto for_members = [&](Int members) {
    geometry.lengths.front() = members;
    return members == 0 ? Solution{} : attempt(planner, transform, geometry, directions);
  };
  if (Attempt whole = for_members(batch)) return Course{directions, std::move(*whole), batch};

  const Attempt one = is_divisible && batch > 1 ? for_members(1) : Attempt{};
  if (!one) return {};
  const Int fitting =
      std::min(planner.scratch_cap() / std::max<Int>(one->scratch_bytes, 1), batch - 1);
  for (Int members = std::max<Int>(fitting, 1); members * most_pieces >= batch; members /= 2) {
    Attempt piece = for_members(members);
    Attempt remainder = for_members(batch % members);
    if (piece && remainder)
      return Course{directions, std::move(*piece), members, std::move(*remainder)};
  }
  return {};
}

[[noreturn]] void explain_failure(const Planner& planner, const Transform& transform,
                                  const Geometry& geometry,
                                  const std::vector<Direction>& directions) {
  DeviceProfile roomy = planner.profile();
  roomy.max_buffer_bytes = std::numeric_limits<Int>::max();
  Planner uncapped(roomy, roomy.max_buffer_bytes);
  if (const Attempt possible = attempt(uncapped, transform, geometry, directions)) {
    const bool is_capped = planner.scratch_cap() < planner.profile().max_buffer_bytes;
    fail(ErrorCode::does_not_fit,
         "this transform needs scratch: {} bytes would do, but {} is {} bytes",
         possible->scratch_bytes, is_capped ? "the cap" : "the device's largest buffer",
         planner.scratch_cap());
  }
  const std::size_t callback_bytes = transform.load_callback.value_or(Callback{}).local_bytes +
                                     transform.store_callback.value_or(Callback{}).local_bytes;
  fail(ErrorCode::does_not_fit,
       "no kernel for this transform fits {} bytes of local memory on {}{}", roomy.local_bytes,
       roomy.name,
       callback_bytes == 0 ? ""
                           : fmt::format(", of which the callbacks ask for {}", callback_bytes));
}

}  // namespace

std::vector<Direction> directions_of(Kind kind, const std::optional<Direction>& only) {
  std::vector<Direction> directions;
  if (kind != Kind::complex_to_real && only != Direction::inverse)
    directions.push_back(Direction::forward);
  if (kind != Kind::real_to_complex && only != Direction::forward)
    directions.push_back(Direction::inverse);
  if (directions.empty()) {
    fail(ErrorCode::invalid_argument,
         "real-to-complex is forward only, and complex-to-real inverse only");
  }
  return directions;
}

std::vector<Course> plan_transform(Planner& planner, const Transform& transform,
                                   const Geometry& geometry,
                                   const std::vector<Direction>& directions) {
  std::vector<std::vector<Direction>> groups{directions};
  if (inverse_of(transform.kind) != transform.kind && directions.size() == 2) {
    groups = {{directions.front()}, {directions.back()}};
  }
  std::vector<Course> courses;
  for (const std::vector<Direction>& group : groups) {
    std::optional<Course> course = course_of(planner, transform, geometry, group);
    if (!course) explain_failure(planner, transform, geometry, group);
    courses.push_back(std::move(*course));
  }
  return courses;
}

}  // namespace fftsmith
