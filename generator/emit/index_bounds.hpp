#pragma once

#include <vector>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// Whether 32 bits hold every index that a kernel computes for so many members, and `reach` more.
bool is_narrow(const std::vector<const Problem*>& problems, Int members, Int reach);

}  // namespace fftsmith
