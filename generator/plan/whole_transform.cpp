#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"
#include "generator/plan/conversion.hpp"
#include "generator/plan/convolution.hpp"
#include "generator/plan/filter_spectrum.hpp"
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
  if (transform.filter) return own;
  if (transform.norm == Norm::ortho) return own / std::sqrt(size);
  return transform.norm == (forward ? Norm::forward : Norm::backward) ? own / size : own;
}

Side side_of(Buffer buffer, const Array& array, const Layout& layout, Precision precision) {
  Side side{.buffer = buffer, .format = array.format};
  if (array.type != scalar_of(precision)) side.encoding = {array.type, layout.bias};
  return side;
}

void add_scale(Side& side, link::Scale scale) {
  if (side.format == Format::real) scale.forward.conjugate = scale.inverse.conjugate = false;
  if (scale.forward != link::Scale::Effect{} || scale.inverse != link::Scale::Effect{})
    side.links.emplace_back(scale);
}

/// Kernels compute forward transforms only: the inverse is the same between two conjugations, and a
/// convolution ends with the second of them.
void add_scaling(Problem& problem, const Transform& transform, const Geometry& geometry,
                 const std::vector<Direction>& directions) {
  const auto conjugates = [&](Direction direction) {
    return direction == Direction::inverse && !geometry.axes.empty();
  };
  const auto load = [&](Direction direction) {
    return link::Scale::Effect{transform.input.scale, conjugates(direction)};
  };
  const auto store = [&](Direction direction) {
    return link::Scale::Effect{scale_of(transform, geometry, direction) / transform.output.scale,
                               conjugates(direction) || transform.filter.has_value()};
  };
  add_scale(problem.in, {load(directions.front()), load(directions.back())});
  add_scale(problem.out, {store(directions.front()), store(directions.back())});
}

/// The two sides, with no dimensions yet.
Problem sides_of(const Transform& transform, const Geometry& geometry) {
  const bool in_place = transform.placement == Placement::in_place;
  Problem problem{
      .in = side_of(Buffer::input, geometry.input, transform.input, transform.precision),
      .out = side_of(in_place ? Buffer::input : Buffer::output, geometry.output, transform.output,
                     transform.precision),
      .precision = transform.precision};
  problem.in.writable = geometry.may_overwrite_input;
  if (transform.load_callback) problem.in.callback = &*transform.load_callback;
  if (transform.store_callback) problem.out.callback = &*transform.store_callback;
  return problem;
}

Problem problem_of(const Transform& transform, const Geometry& geometry) {
  Problem problem = sides_of(transform, geometry);
  problem.real = has_half_spectrum(transform.kind);

  const auto dim = [&](std::size_t index) {
    const Int length = geometry.lengths[index];
    const auto window = [&](const Array& array) {
      const bool is_halved =
          problem.real && index == geometry.axes.back() && array.format != Format::real;
      return array.lengths[index] < (is_halved ? length / 2 + 1 : length) ? array.lengths[index]
                                                                          : 0;
    };
    return Dim{.length = length,
               .in = {geometry.input.strides[index]},
               .out = {geometry.output.strides[index]},
               .window = {index == 0 ? 0 : window(geometry.input),
                          index == 0 ? 0 : window(geometry.output)}};
  };
  for (std::size_t index = 0; index < geometry.lengths.size(); ++index) {
    const bool is_axis = geometry.is_axis(index);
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
  Problem problem =
      transform.filter ? sides_of(transform, geometry) : problem_of(transform, geometry);
  add_scaling(problem, transform, geometry, directions);
  if (const std::optional<Filter>& filter = transform.filter) {
    Side side =
        side_of(Buffer::input, geometry.filter.value(), filter->layout, transform.precision);
    side.writable = false;
    const link::Scale::Effect effect{filter->layout.scale, filter->correlate};
    add_scale(side, {effect, effect});
    return convolution(planner, problem, geometry, *filter, side);
  }
  if (geometry.axes.empty() && !transform.load_callback && !transform.store_callback)
    return conversion(planner, problem);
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

/// Whether no member of the batch can overwrite the input of another.
bool members_are_independent(const Transform& transform, const Geometry& geometry) {
  if (transform.placement == Placement::out_of_place) return true;
  const Int pitch = geometry.input.strides.front() * geometry.input.element_bytes;
  if (pitch != geometry.output.strides.front() * geometry.output.element_bytes) return false;

  // The bytes that both sides of the first member span.
  Int begin = 0;
  Int end = 0;
  for (const Array* array : {&geometry.input, &geometry.output}) {
    const Int others = pitch * (array->lengths.front() - 1);
    begin = std::min(begin, array->lowest * array->element_bytes - std::min<Int>(others, 0));
    end = std::max(end, (array->highest + 1) * array->element_bytes - std::max<Int>(others, 0));
  }
  if (end - begin <= std::abs(pitch)) return true;

  // Members that interleave are safe if every element stays within its line.
  const Problem problem = problem_of(transform, geometry);
  return !transform.filter && !problem.has_windows() && lines_are_independent(problem);
}

/// Keeps the launches of a plan few enough to list and to enqueue quickly.
constexpr Int most_pieces = 1024;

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

std::vector<Direction> directions_of(const Transform& transform,
                                     const std::optional<Direction>& only) {
  std::vector<Direction> directions;
  if (transform.kind != Kind::complex_to_real && only != Direction::inverse)
    directions.push_back(Direction::forward);
  if (transform.kind != Kind::real_to_complex && !transform.filter && only != Direction::forward)
    directions.push_back(Direction::inverse);
  if (directions.empty()) {
    fail(ErrorCode::invalid_argument, "{}",
         transform.filter ? "a convolution is forward only"
                          : "real-to-complex is forward only, and complex-to-real inverse only");
  }
  return directions;
}

std::optional<Course> course_of(Planner& planner, const Transform& transform, Geometry geometry,
                                const std::vector<Direction>& directions) {
  const Int batch = geometry.lengths.front();
  const bool is_divisible = members_are_independent(transform, geometry);
  const auto for_members = [&](Int members) {
    geometry.lengths.front() = members;
    return members == 0 ? Solution{} : attempt(planner, transform, geometry, directions);
  };
  const auto in_pieces_of = [&](Int members) -> std::optional<Course> {
    Attempt piece = for_members(members);
    Attempt remainder = piece ? for_members(batch % members) : Attempt{};
    if (!remainder || (batch % members != 0 && !can_share_a_spectrum(*piece, *remainder)))
      return {};
    return Course{directions, std::move(*piece), members, std::move(*remainder)};
  };
  if (std::optional<Course> whole = in_pieces_of(batch)) return whole;

  const Attempt one = is_divisible && batch > 1 ? for_members(1) : Attempt{};
  if (!one) return {};
  const Int fitting =
      std::clamp<Int>(planner.scratch_cap() / std::max<Int>(one->scratch_bytes, 1), 1, batch - 1);
  for (Int most = fitting; most * most_pieces >= batch; most /= 2) {
    // A remainder of nearly a piece's size is likely to want its spectrum in the same order.
    Int pieces = ceil_div(batch, most);
    if (std::optional<Course> course = in_pieces_of(ceil_div(batch, pieces))) return course;
    while (pieces <= most_pieces && batch % pieces != 0) ++pieces;
    if (!transform.filter || pieces > most_pieces) continue;
    if (std::optional<Course> course = in_pieces_of(batch / pieces)) return course;
  }
  return {};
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
