#include "runtime/advisor/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {

std::size_t next_fast_length(std::size_t length) {
  if (length == 0 || length > as_size(max_elements))
    fail(ErrorCode::invalid_argument, "the length is {}; it must be 1 to {}", length, max_elements);
  const auto least = static_cast<Int>(length);
  return as_size(smooth_numbers(least, 2 * least, {2, 3, 5, 7}).front());
}

namespace advisor {
namespace {

using AxisList = std::vector<std::size_t>;

/// Lengths of a like smoothness. Within a family the nearest sizes are the ones to beat; whether a
/// smoother family is worth its distance is for the planner to say.
struct Family {
  std::vector<Int> primes;
  bool keeps_lengths = false;
};

constexpr std::size_t shapes_in_a_family = 16;

AxisList axes_of(const Transform& transform) {
  return transform.axes.of_rank(transform.shape.size());
}

/// What to add to a length for the one whose factors count.
Int length_offset(Kind kind) { return kind == Kind::dct1 ? -1 : kind == Kind::dst1 ? 1 : 0; }

class Neighbourhood {
 public:
  Neighbourhood(const Transform& transform, const SizeSearch& search, double start)
      : transform_(transform), search_(search), start_(start) {}

  /// Settles one axis after another, and keeps the nearest shapes each time.
  [[nodiscard]] std::vector<Shape> nearest_of(const Family& family) const {
    std::vector<Shape> shapes{transform_.shape};
    for (const AxisList& together : linked_axes()) {
      const std::vector<Int> lengths = lengths_for(together, family);
      std::vector<Shape> next;
      for (Shape shape : shapes) {
        for (const Int length : lengths) {
          for (const std::size_t axis : together) shape[axis] = as_size(length);
          if (is_within_growth(shape)) next.push_back(shape);
        }
      }
      sort(next);
      next.resize(std::min(next.size(), std::max(search_.count, shapes_in_a_family)));
      shapes = std::move(next);
    }
    return shapes;
  }

  void sort(std::vector<Shape>& shapes) const {
    std::ranges::sort(shapes, {}, [this](const Shape& shape) {
      return std::pair<double, const Shape&>(change_percent(shape), shape);
    });
  }

 private:
  /// The sets of axes that share a length.
  [[nodiscard]] std::vector<AxisList> linked_axes() const {
    if (search_.square) return {axes_of(transform_)};
    std::vector<AxisList> each;
    for (const std::size_t axis : axes_of(transform_)) {
      if (transform_.shape[axis] > 1) each.push_back({axis});
    }
    return each;
  }

  [[nodiscard]] std::vector<Int> lengths_for(const AxisList& together, const Family& family) const {
    std::vector<Int> given;
    for (const std::size_t axis : together)
      given.push_back(static_cast<Int>(transform_.shape[axis]));
    const Int own = search_.crop ? std::ranges::min(given) : std::ranges::max(given);
    const Int low = search_.crop ? ceil_div(own, 2) : own;
    const Int high = search_.crop ? std::llround(as_real(own) * start_) : 2 * own;

    const Int offset = length_offset(transform_.kind);
    std::vector<Int> lengths = smooth_numbers(low + offset, high + offset, family.primes);
    for (Int& length : lengths) length -= offset;
    if (family.keeps_lengths && !is_smooth(own + offset)) lengths.push_back(own);
    return lengths;
  }

  [[nodiscard]] double change_percent(const Shape& shape) const {
    const double given = points_of(transform_.shape);
    return 100 * std::abs(points_of(shape) - given) / given;
  }

  [[nodiscard]] bool is_within_growth(const Shape& shape) const {
    return !search_.max_growth_percent || change_percent(shape) <= *search_.max_growth_percent;
  }

  const Transform& transform_;
  const SizeSearch& search_;
  double start_;
};

}  // namespace

double points_of(const Shape& shape) {
  double points = 1;
  for (const std::size_t length : shape) points *= static_cast<double>(length);
  return points;
}

std::vector<Shape> candidate_shapes(const Transform& transform, const SizeSearch& search,
                                    double start) {
  const Neighbourhood near(transform, search, start);
  std::vector<Shape> shapes;
  for (const Family& family : std::vector<Family>{{{2}},
                                                  {{2, 3}},
                                                  {{2, 3, 5}},
                                                  {{2, 3, 5, 7}},
                                                  {{2, 3, 5, 7, 11, 13}},
                                                  {{2, 3, 5, 7, 11, 13}, true}}) {
    std::ranges::move(near.nearest_of(family), std::back_inserter(shapes));
  }
  near.sort(shapes);
  shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
  return shapes;
}

std::vector<Shape> transpositions(const Transform& transform, Shape shape) {
  const AxisList axes = axes_of(transform);
  Shape lengths;
  for (const std::size_t axis : axes) lengths.push_back(shape[axis]);
  const Shape first = lengths;
  std::vector<Shape> shapes;
  for (std::ranges::next_permutation(lengths); lengths != first;
       std::ranges::next_permutation(lengths)) {
    for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = lengths[i];
    shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace advisor
}  // namespace fftsmith
