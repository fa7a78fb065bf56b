#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "fftsmith/transform.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {

/// The values at the two ends of an axis.
struct Interval {
  double low = 0;
  double high = 1;
};

/// An STFT, reduced to pixels as it streams by. A pixel holds the greatest magnitude that falls in
/// it, so that no click or thin tone is lost.
class Spectrogram {
 public:
  static constexpr int width = 800;
  static constexpr std::size_t most_channels = 16;

  /// `shape` is that of the transform's result, whose bins ascend. Throws if it has too many rows.
  Spectrogram(const Transform& transform, const Shape& shape, double rate);

  /// Takes the next frame's magnitudes. Throws if one is not finite.
  void add(std::span<const double> frame);

  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Interval seconds() const { return seconds_; }
  [[nodiscard]] Interval hertz() const { return hertz_; }
  /// `y` counts from the lowest frequency.
  [[nodiscard]] double magnitude(int channel, int x, int y) const;
  [[nodiscard]] double peak() const;

 private:
  /// Evenly spaced points along an axis of pixels.
  struct Points {
    std::size_t count = 1;
    double first = 0;
    double step = 1;
    int pixels = 1;

    /// The pixels that are nearest to a point, or else the one that it lies in.
    [[nodiscard]] std::pair<int, int> pixels_of(std::size_t point) const;
  };

  [[nodiscard]] std::size_t index(int channel, int x, int y) const;

  int channels_;
  int height_;
  Interval seconds_;
  Interval hertz_;
  Points frames_;
  /// For each bin.
  std::vector<std::pair<int, int>> rows_;
  std::size_t added_ = 0;
  std::vector<double> magnitudes_;
};

}  // namespace fftsmith::tools
