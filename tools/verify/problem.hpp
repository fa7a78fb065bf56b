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
  /// Unused elements before each side's data. The input's serves a filter too, and in
  /// place both sides.
  std::size_t input_offset = 0;
  std::size_t output_offset = 0;
  /// Further unused elements at both ends of every buffer. With none, the buffers are as short as
  /// they may be, so that a simulator sees any access beyond them.
  std::size_t guard = 256;
  /// Of the input's values.
  std::uint64_t seed = 1;
  /// Judged by run_device_trial(), with no copy on the host.
  bool on_device = false;
};

/// The directions that a plan for the problem can run.
inline std::vector<Direction> directions_of(const Problem& problem) {
  if (problem.options.only_direction) return {*problem.options.only_direction};
  const Kind kind = problem.transform.kind;
  if (kind == Kind::complex_to_real) return {Direction::inverse};
  if (kind == Kind::real_to_complex || kind == Kind::real || problem.transform.filter) {
    return {Direction::forward};
  }
  return {Direction::forward, Direction::inverse};
}

}  // namespace fftsmith::verify
