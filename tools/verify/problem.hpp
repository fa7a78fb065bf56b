#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fftsmith/options.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith::verify {

/// All that it takes to repeat a check.
struct Problem {
  Transform transform{};
  Options options{};
  /// Unused elements before each side's data. In place, the input's serves both.
  std::size_t input_offset = 0;
  std::size_t output_offset = 0;
  /// Further unused elements at both ends of every buffer. With none, the buffers are as short as
  /// they may be, so that a simulator sees any access beyond them.
  std::size_t guard = 256;
  /// Of the input's values.
  std::uint64_t seed = 1;
};

/// The directions that a plan for the problem can run.
inline std::vector<Direction> directions_of(const Problem& problem) {
  if (problem.options.only_direction) return {*problem.options.only_direction};
  if (problem.transform.kind == Kind::real_to_complex) return {Direction::forward};
  if (problem.transform.kind == Kind::complex_to_real) return {Direction::inverse};
  return {Direction::forward, Direction::inverse};
}

}  // namespace fftsmith::verify
