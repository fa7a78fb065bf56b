#pragma once

#include <cstddef>
#include <vector>

#include "fftsmith/advisor.hpp"

namespace fftsmith::advisor {

using Shape = std::vector<std::size_t>;

double points_of(const Shape& shape);

/// The few shapes near a valid transform's that are worth planning, the nearest first. A search
/// that crops begins at the fraction `start` of each length.
std::vector<Shape> candidate_shapes(const Transform& transform, const SizeSearch& search,
                                    double start);

/// The shape with the transform's axes in each other order.
std::vector<Shape> transpositions(const Transform& transform, Shape shape);

}  // namespace fftsmith::advisor
