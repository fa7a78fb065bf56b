#pragma once

#include <vector>

#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {

/// Between them these reach each strategy, each kernel template and each way to memory. Their
/// options hold only the limits that lead a small problem down its path.
std::vector<Problem> self_test_problems();

}  // namespace fftsmith::verify
