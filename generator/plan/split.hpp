#pragma once

#include <vector>

#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The promising lengths for the columns of a split, among the divisors of `length`.
std::vector<Int> column_lengths(const Planner& planner, Precision precision, Int length);

}  // namespace fftsmith
