#include "tools/command/picture/spectrogram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace fftsmith::tools {
namespace {

int channels_of(const Shape& shape) {
  const std::size_t rows = checked_product({shape.begin(), shape.end() - 2});
  if (rows > 0 && rows <= Spectrogram::most_channels) return static_cast<int>(rows);
  throw std::invalid_argument(
      fmt::format("a picture takes 1 to {} channels, not {}; time is the array's last axis",
                  Spectrogram::most_channels, rows));
}

}  // namespace

std::pair<int, int> Spectrogram::Points::pixels_of(std::size_t point) const {
  const double middle = first + step * static_cast<double>(point);
  const auto edge = [&](double at) { return static_cast<int>(std::clamp<double>(at, 0, pixels)); };
  const int begin = point == 0 ? 0 : edge(middle - step / 2 + 0.5);
  const int end = point + 1 == count ? pixels : edge(middle + step / 2 + 0.5);
  if (begin < end) return {begin, end};
  const int within = std::min(edge(middle), pixels - 1);
  return {within, within + 1};
}

Spectrogram::Spectrogram(const Transform& transform, const Shape& shape, double rate)
    : channels_(channels_of(shape)),
      height_(std::max(400 / channels_, 200)),
      magnitudes_(index(channels_, 0, 0)) {
  const Stft& stft = transform.stft.value();
  const auto samples = static_cast<double>(transform.shape.back());
  const auto length = static_cast<double>(stft.length);
  seconds_ = {0, samples / rate};
  frames_ = {.count = shape[shape.size() - 2],
             .first = stft.center == Center::none ? length / 2 / samples * width : 0,
             .step = static_cast<double>(stft.hop) / samples * width,
             .pixels = width};

  const bool has_negative = transform.kind == Kind::complex;
  hertz_ = {has_negative ? -rate / 2 : 0, rate / 2};
  const double step = height_ * (has_negative ? 1 : 2) / length;
  const Points bins{.count = shape.back(),
                    .first = has_negative ? height_ / 2.0 - std::floor(length / 2) * step : 0,
                    .step = step,
                    .pixels = height_};
  for (std::size_t bin = 0; bin < bins.count; ++bin) rows_.push_back(bins.pixels_of(bin));
}

void Spectrogram::add(std::span<const double> frame) {
  if (!std::ranges::all_of(frame, [](double value) { return std::isfinite(value); }))
    throw std::runtime_error(
        "the signal or its spectrum holds NaN or infinity, which has no level");
  const auto channel = static_cast<int>(added_ / frames_.count);
  const auto [left, right] = frames_.pixels_of(added_++ % frames_.count);
  for (int x = left; x < right; ++x) {
    double* const column = &magnitudes_[index(channel, x, 0)];
    for (std::size_t bin = 0; bin < frame.size(); ++bin) {
      for (int y = rows_[bin].first; y < rows_[bin].second; ++y)
        column[y] = std::max(column[y], frame[bin]);
    }
  }
}

std::size_t Spectrogram::index(int channel, int x, int y) const {
  const int place = (channel * width + x) * height_ + y;
  return static_cast<std::size_t>(place);
}

double Spectrogram::magnitude(int channel, int x, int y) const {
  return magnitudes_[index(channel, x, y)];
}

double Spectrogram::peak() const { return std::ranges::max(magnitudes_); }

}  // namespace fftsmith::tools
