#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/callback_source.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

Exact scale_of(const Transform& transform, const Geometry& geometry, Direction direction) {
  if (is_convolution(transform)) return transform.forward_scale;
  Exact size = 1;
  for (const std::size_t axis : geometry.axes)
    size = size * period_of(geometry.kind_of(axis), geometry.lengths[axis]);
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
    return link::Scale::Effect{transform.on_load ? 1 : transform.input.scale,
                               conjugates(direction)};
  };
  // The side's own scale is that of what it stores.
  const bool is_measured = transform.quantity != Quantity::value;
  // A callback comes between that and the rest, and so applies it.
  const double output_scale = transform.on_store ? 1 : transform.output.scale;
  const auto store = [&](Direction direction) {
    const Exact stored = is_measured ? 1 : output_scale;
    return link::Scale::Effect{scale_of(transform, geometry, direction) / stored,
                               conjugates(direction) || is_convolution(transform)};
  };
  for (const Direction direction : directions) {
    if ((direction == Direction::forward ? transform.forward_scale : transform.inverse_scale) == 0)
      continue;
    check_factor(store(direction).factor, transform.precision);
    if (geometry.axes.empty())
      check_factor(load(direction).factor * store(direction).factor, transform.precision);
  }
  add_scale(problem.in, {load(directions.front()), load(directions.back())});
  if (is_measured)
    problem.out.links.push_back({link::Measure{transform.quantity, Exact(1) / output_scale}});
  add_scale(problem.out, {store(directions.front()), store(directions.back())});
}

void attach(Side& side, const std::optional<Callback>& callback) {
  if (!callback) return;
  side.callback = &*callback;
  side.synchronizes = CallbackSource(*callback).synchronizes;
}

/// Gives a side a callback that is told places, and `planned` the strides that tell them.
void attach(Side& side, const std::optional<Callback>& callback, double scale,
            const Geometry& geometry, const Array& array, Array& planned) {
  if (!callback) return;
  if (!strides_nest(array.lengths, array.strides))
    planned.strides = strides_like(array.lengths, array.strides);
  Places places{.digits = digits_of(array.lengths, planned.strides, array.strides),
                .lengths = geometry.for_users<Int>(array, &Array::shape),
                .rank = geometry.lengths.size() - 1,
                .scale = scale};
  // Users do not see a signal's dimension of frames.
  for (Places::Digit& digit : places.digits) digit.dim = std::min(digit.dim, places.lengths.size());
  side.callback = &*callback;
  side.places = std::make_shared<const Places>(std::move(places));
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

/// How one of the transform's two sides holds a transformed dimension.
Extent extent_of(const Transform& transform, const Geometry& geometry, bool is_output,
                 std::size_t dim) {
  const Array& array = is_output ? geometry.output : geometry.input;
  const Layout& layout = is_output ? transform.output : transform.input;
  const Int length = geometry.lengths[dim];
  const bool is_halved =
      dim == geometry.halved && is_output == (transform.kind == Kind::real_to_complex);
  Extent extent{.is_centred = std::ranges::count(layout.shifted, dim - 1) > 0};
  if (array.lengths[dim] != (is_halved ? length / 2 + 1 : length) && !geometry.is_framed(array))
    extent.count = array.lengths[dim];
  if (!layout.modes.empty() && geometry.kind_of(dim) == Kind::complex &&
      layout.modes[dim - 1] != as_size(length))
    extent.modes = static_cast<Int>(layout.modes[dim - 1]);
  if (!transform.windows.empty() && is_output == geometry.is_framed(geometry.output)) {
    const std::vector<double>& weights = transform.windows[geometry.place_of(dim)];
    if (!weights.empty()) extent.weights = &weights;
  }
  return extent;
}

}  // namespace

Problem problem_of(const Transform& transform, const Geometry& geometry) {
  Problem problem = sides_of(transform, geometry);
  problem.real = has_half_spectrum(transform.kind);
  problem.is_orthogonal = transform.norm == Norm::ortho;

  const auto dim_at = [&](std::size_t index) {
    Dim dim{.length = geometry.lengths[index],
            .in = {geometry.input.strides[index]},
            .out = {geometry.output.strides[index]},
            .kind = geometry.kind_of(index),
            .per_member = index == 0 ? 1 : 0};
    if (geometry.is_axis(index)) {
      dim.extent = {extent_of(transform, geometry, false, index),
                    extent_of(transform, geometry, true, index)};
    }
    return dim;
  };
  for (std::size_t index = 0; index < geometry.lengths.size(); ++index) {
    const bool is_axis = geometry.is_axis(index);
    if (problem.real && index == geometry.halved) continue;
    const Dim dim = dim_at(index);
    // A DCT of length 1 still scales; a plain DFT of length 1 is nothing.
    if (dim.length > 1 || dim.is_unlinked() || (is_axis && geometry.framing))
      (is_axis ? problem.axes : problem.loops).push_back(dim);
  }
  // Neighbours in this order can share a kernel. The real axis must lead.
  std::ranges::stable_sort(problem.axes, {}, [&](const Dim& axis) {
    return problem.real ? std::abs(axis.out.stride) : -std::abs(axis.out.stride);
  });
  if (problem.real) problem.axes.insert(problem.axes.begin(), dim_at(geometry.halved));
  return problem;
}

Attempt solve_transform(Planner& planner, const Transform& transform, const Geometry& given,
                        const std::vector<Direction>& directions, Int members) {
  Geometry geometry = given;
  Problem sides = sides_of(transform, given);
  attach(sides.in, transform.on_load, transform.input.scale, given, given.input, geometry.input);
  attach(sides.out, transform.on_store, transform.output.scale, given, given.output,
         geometry.output);
  Problem problem = is_convolution(transform) ? sides : problem_of(transform, geometry);
  problem.in = sides.in;
  problem.out = sides.out;
  problem.members = members;
  add_scaling(problem, transform, geometry, directions);
  const auto or_shared = [&](const std::function<Attempt()>& solver) {
    return or_in_one_launch(planner, problem, solver);
  };
  if (transform.on_spectrum) {
    problem.filter = {.callback = &*transform.on_spectrum,
                      .has_values = transform.filter.has_value()};
    if (!transform.filter)
      return or_shared([&] { return spectral_filter(planner, problem, geometry, {}); });
  }
  if (const std::optional<Filter>& filter = transform.filter) {
    Side side =
        side_of(Buffer::input, geometry.filter.value(), filter->layout, transform.precision);
    side.writable = false;
    const link::Scale::Effect effect{filter->layout.scale, filter->correlate};
    add_scale(side, {effect, effect});
    return or_shared([&] {
      return filter->mode == ConvolutionMode::spectral
                 ? spectral_filter(planner, problem, geometry, side)
                 : convolution(planner, problem, geometry, *filter, side);
    });
  }
  if (geometry.axes.empty() && !transform.has_callbacks()) return conversion(planner, problem);
  if (transform.stft) {
    return or_shared([&] {
      return short_time(planner, problem, geometry.framing.value(), transform.stft->normalize);
    });
  }
  if (directions.front() == Direction::inverse) {
    for (Dim& axis : problem.axes) axis.kind = inverse_of(axis.kind);
  }
  if (problem.in.format == Format::real && !problem.real && !problem.axes.empty())
    return or_shared([&] { return trigonometric(planner, problem); });
  const auto mirrored = [&] { return planner.solve(mirror(problem)); };
  if (transform.kind == Kind::complex_to_real) return or_shared(mirrored);
  Attempt best = or_shared([&] { return planner.solve(problem); });
  if (!problem.real && (!best || best->sweeps() > 1 || best->has_clusters()))
    keep_better(best, or_shared(mirrored));
  return best;
}

}  // namespace fftsmith
