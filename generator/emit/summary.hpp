#pragma once

#include <string>
#include <vector>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// A DFT of length 1 moves its value, unless a DCT's links rotate that.
bool is_copy(const Problem& problem);

/// What a kernel does for the problem, in a sentence.
std::string summary_of(const Problem& problem, const std::vector<Int>& rader_radices = {});

}  // namespace fftsmith
