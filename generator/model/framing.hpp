#pragma once

#include <algorithm>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

/// Where the frames of a short-time transform lie in its signal.
struct Framing {
  Int samples = 1;
  Int frames = 1;
  Int length = 1;
  Int hop = 1;
  /// The samples by which the first frame begins ahead of the signal.
  Int lead = 0;
  bool reflects = false;
  bool is_inverse = false;

  /// The most frames that share a sample.
  [[nodiscard]] Int depth() const { return ceil_div(length, hop); }
  /// From the start of the first frame to the end of the last.
  [[nodiscard]] Int span() const { return (frames - 1) * hop + length; }
  /// For each place in the span, the sum of its frames' squared weights, which are ones if there
  /// are none. Between the ends, all rows of a hop are alike, so this has just one of those.
  [[nodiscard]] std::vector<double> envelope(const std::vector<double>& weights) const;
  /// The frames whose rows it leaves out.
  [[nodiscard]] Int spare_frames() const { return std::max<Int>(frames - depth(), 0); }
  bool operator==(const Framing&) const = default;
};

/// Throws an Error that says what is wrong with the transform's Stft. Its shape must be valid.
Framing framing_of(const Transform& transform, const Stft& stft);

/// Throws if the inverse would divide by next to nothing, or by more than the precision holds.
void check_invertible(const Framing& framing, const std::vector<double>& weights,
                      Precision precision);

}  // namespace fftsmith
