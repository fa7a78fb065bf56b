#include "tools/command/picture/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace fftsmith::tools {
namespace {

/// In decibels, from the lightest shade to the darkest.
constexpr double shown_range = 100;

// In pixels.
constexpr int tick_length = 5;
constexpr int gap = 10;
constexpr int line_height = 26;
constexpr int bar_width = 18;

struct Tick {
  /// From the low end of the axis.
  int pixel;
  std::string label;
};

/// At multiples of 1, 2 or 5 times a power of ten, at least `spacing` pixels apart.
std::vector<Tick> ticks_of(Interval values, int pixels, int spacing) {
  const double extent = values.high - values.low;
  const double least = extent * spacing / pixels;
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least <= power       ? 1
                               : least <= 2 * power ? 2
                               : least <= 5 * power ? 5
                                                    : 10);
  // A tick at the very end must survive rounding.
  constexpr double slack = 1e-9;
  std::vector<Tick> ticks;
  for (auto i = static_cast<int>(std::ceil(values.low / step - slack));
       i <= values.high / step + slack; ++i) {
    const double value = i * step;
    const auto pixel = static_cast<int>((value - values.low) / extent * pixels + slack);
    ticks.push_back({std::min(pixel, pixels - 1), fmt::format("{:.10g}", value)});
  }
  return ticks;
}

int widest(const std::vector<Tick>& ticks) {
  int most = 0;
  for (const Tick& tick : ticks) most = std::max(most, Canvas::length_of(tick.label));
  return most;
}

/// Up to the peak, rounded up to ten decibels. Silence is all below the range.
Interval levels_of(double peak) {
  const double high = peak > 0 ? 10 * std::ceil(2 * std::log10(peak)) : 0;
  return {high - shown_range, high};
}

Colour shade_of(double share) {
  return static_cast<Colour>(std::clamp(share * shades, 0.0, shades - 1.0));
}

void draw_frame(Canvas& canvas, const Rectangle& area) {
  canvas.fill({area.left - 1, area.top - 1, area.width + 2, area.height + 2}, ink);
}

void draw_panel(Canvas& canvas, const Rectangle& area, const Spectrogram& spectrogram, int channel,
                Interval levels) {
  draw_frame(canvas, area);
  for (int x = 0; x < area.width; ++x) {
    for (int y = 0; y < area.height; ++y) {
      const double level = 20 * std::log10(spectrogram.magnitude(channel, x, y));
      canvas.fill({area.left + x, area.bottom() - 1 - y},
                  shade_of((level - levels.low) / shown_range));
    }
  }
}

void draw_bar(Canvas& canvas, const Rectangle& area) {
  draw_frame(canvas, area);
  for (int y = 0; y < area.height; ++y)
    canvas.fill({area.left, area.bottom() - 1 - y, area.width}, shade_of((y + 0.5) / area.height));
}

void label_side(Canvas& canvas, const Rectangle& area, bool is_left, const std::vector<Tick>& ticks,
                std::string_view title) {
  const int edge = is_left ? area.left : area.right();
  const int outwards = is_left ? -1 : 1;
  for (const auto& [pixel, label] : ticks) {
    const int y = area.bottom() - 1 - pixel;
    canvas.fill({is_left ? edge - tick_length : edge, y, tick_length}, ink);
    canvas.write(label, edge + outwards * gap, y, is_left ? Anchor::right : Anchor::left);
  }
  canvas.write(title, edge + outwards * (2 * gap + widest(ticks) + gap), area.top + area.height / 2,
               Anchor::upwards);
}

}  // namespace

Canvas draw(const Spectrogram& spectrogram) {
  const int channels = spectrogram.channels();
  const int height = spectrogram.height();
  const Interval levels = levels_of(spectrogram.peak());
  const std::vector<Tick> times = ticks_of(spectrogram.seconds(), Spectrogram::width, 90);
  const std::vector<Tick> frequencies = ticks_of(spectrogram.hertz(), height, 30);
  const std::vector<Tick> decibels = ticks_of(levels, height, 30);

  const int heading = channels > 1 ? line_height + gap : 2 * gap;
  Rectangle panel{5 * gap + widest(frequencies), heading, Spectrogram::width, height};
  const Rectangle bar{panel.right() + 3 * gap, heading, bar_width, height};
  Canvas canvas(bar.right() + 5 * gap + widest(decibels),
                channels * (heading + height) + 2 * line_height + gap);
  draw_bar(canvas, bar);
  label_side(canvas, bar, false, decibels, "Level (dB)");
  const int middle = panel.left + panel.width / 2;
  for (int channel = 0; channel < channels; ++channel) {
    panel.top = heading + channel * (heading + height);
    draw_panel(canvas, panel, spectrogram, channel, levels);
    label_side(canvas, panel, true, frequencies, "Frequency (Hz)");
    if (channels > 1) {
      canvas.write(fmt::format("Channel {}", channel + 1), middle, panel.top - line_height / 2,
                   Anchor::middle);
    }
    for (const Tick& tick : times)
      canvas.fill({panel.left + tick.pixel, panel.bottom(), 1, tick_length}, ink);
  }
  for (const auto& [pixel, label] : times)
    canvas.write(label, panel.left + pixel, panel.bottom() + 2 * gap, Anchor::middle);
  canvas.write("Time (s)", middle, panel.bottom() + 2 * gap + line_height, Anchor::middle);
  return canvas;
}

}  // namespace fftsmith::tools
