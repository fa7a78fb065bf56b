#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fftsmith/transform.hpp"

namespace fftsmith::test {

/// The values in a block, which has room for that many of any type.
constexpr std::size_t value_count = 4096;

struct Pair {
  Scalar from;
  Scalar to;
  int width;
};

/// One kernel, `convert(in, out)`, whose group k converts the k-th block as the k-th pair says.
std::string program_for(const std::vector<Pair>& pairs);

}  // namespace fftsmith::test
