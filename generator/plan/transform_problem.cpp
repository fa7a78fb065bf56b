#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/callback_source.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"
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
    size = size * logical_length(transform.kind, geometry.lengths[axis]);
  const bool forward = direction == Direction::forward;
  const Exact own = forward ? transform.forward_scale : transform.inverse_scale;
  if (transform.norm == Norm::ortho) return own / sqrt(size);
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
    side.links.push_back({scale});
}

/// A kernel holds the product of several scales as one number, which must keep all of its digits.
void check_factor(Exact factor, Precision precision) {
  const bool is_held = precision == Precision::float32 ? std::isnormal(static_cast<float>(factor))
                                                       : std::isnormal(static_cast<double>(factor));
  if (!is_held) {
    fail(
        ErrorCode::invalid_transform,
        "the norm and the scales come to a factor of {:.3}, which is beyond this precision's range",
        static_cast<double>(factor));
  }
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
  for (const Direction direction : directions) {
    if ((direction == Direction::forward ? transform.forward_scale : transform.inverse_scale) == 0)
      continue;
    check_factor(store(direction).factor, transform.precision);
    if (geometry.axes.empty())
      check_factor(load(direction).factor * store(direction).factor, transform.precision);
  }
  add_scale(problem.in, {load(directions.front()), load(directions.back())});
  add_scale(problem.out, {store(directions.front()), store(directions.back())});
}

void attach(Side& side, const std::optional<Callback>& callback) {
  if (!callback) return;
  side.callback = &*callback;
  side.synchronizes = CallbackSource(*callback).synchronizes;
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
  if (problem.out.encoding)
    problem.out.encoding->rounds = is_integer(geometry.output.type) && !geometry.axes.empty();
  attach(problem.in, transform.load_callback);
  attach(problem.out, transform.store_callback);
  return problem;
}

}  // namespace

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
                          index == 0 ? 0 : window(geometry.output)},
               .per_member = index == 0 ? 1 : 0};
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

Attempt solve_transform(Planner& planner, const Transform& transform, const Geometry& geometry,
                        const std::vector<Direction>& directions, Int members) {
  Problem problem =
      transform.filter ? sides_of(transform, geometry) : problem_of(transform, geometry);
  problem.members = members;
  add_scaling(problem, transform, geometry, directions);
  const auto or_shared = [&](const std::function<Attempt()>& solver) {
    return or_in_one_launch(planner, problem, solver);
  };
  if (const std::optional<Filter>& filter = transform.filter) {
    Side side =
        side_of(Buffer::input, geometry.filter.value(), filter->layout, transform.precision);
    side.writable = false;
    const link::Scale::Effect effect{filter->layout.scale, filter->correlate};
    add_scale(side, {effect, effect});
    return or_shared([&] { return convolution(planner, problem, geometry, *filter, side); });
  }
  if (geometry.axes.empty() && !transform.load_callback && !transform.store_callback)
    return conversion(planner, problem);
  if (is_trigonometric(transform.kind)) {
    const bool forward = directions.front() == Direction::forward;
    return or_shared([&] {
      return trigonometric(planner, problem, forward ? transform.kind : inverse_of(transform.kind),
                           transform.norm == Norm::ortho);
    });
  }
  const auto mirrored = [&] { return planner.solve(mirror(problem)); };
  if (transform.kind == Kind::complex_to_real) return or_shared(mirrored);
  Attempt best = or_shared([&] { return planner.solve(problem); });
  if (!problem.real && (!best || best->sweeps() > 1)) keep_better(best, or_shared(mirrored));
  return best;
}

}  // namespace fftsmith
