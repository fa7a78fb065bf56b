#pragma once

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
  /// The sum of the squared weights of the frames that reach so far into the span. No weights
  /// count as ones.
  [[nodiscard]] double envelope(const std::vector<double>& weights, Int position) const;
  bool operator==(const Framing&) const = default;
};

/// Throws an Error that says what is wrong with the transform's Stft. Its shape must be valid.
Framing framing_of(const Transform& transform, const Stft& stft);

/// Throws if the inverse would divide by 0.
void check_invertible(const Framing& framing, const std::vector<double>& weights);

}  // namespace fftsmith
