#include "tools/command/picture/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "tools/command/picture/font.hpp"

namespace fftsmith::tools {
namespace {

/// In pixels: a dot of the font, and from one character to the next.
constexpr int dot = 2;
constexpr int advance = (font::width + 1) * dot;

/// A spiral about the axis of greys: luma rises evenly while the hue turns.
std::array<std::uint8_t, 3> shade(double share) {
  const double luma = 0.02 + 0.94 * share;
  const double hue = std::lerp(-0.1, 3.35, share);
  const double chroma = 0.04 + 0.25 * std::sin(std::numbers::pi * std::lerp(0.0, 0.95, share));
  const double blue = chroma * std::cos(hue) * 1.7;
  const double red = chroma * std::sin(hue) * 1.4;
  // Green makes up for what they add to the luma, by the weights of BT.709.
  const double green = -(0.2126 * red + 0.0722 * blue) / 0.7152;
  const auto channel = [luma](double offset) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(luma + offset, 0.0, 1.0)));
  };
  return {channel(red), channel(green), channel(blue)};
}

}  // namespace

std::array<std::array<std::uint8_t, 3>, 256> palette() {
  std::array<std::array<std::uint8_t, 3>, 256> colours{};
  for (Colour i = 0; i < shades; ++i) colours[i] = shade(i / (shades - 1.0));
  colours[ink] = {32, 32, 32};
  colours[paper] = {255, 255, 255};
  return colours;
}

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width * height), paper) {}

void Canvas::fill(const Rectangle& area, Colour colour) {
  for (int y = std::max(area.top, 0); y < std::min(area.bottom(), height_); ++y) {
    for (int x = std::max(area.left, 0); x < std::min(area.right(), width_); ++x)
      pixels_.data()[y * width_ + x] = colour;
  }
}

int Canvas::length_of(std::string_view text) {
  return static_cast<int>(text.size()) * advance - dot;
}

void Canvas::write(std::string_view text, int x, int y, Anchor anchor) {
  const int length = length_of(text);
  int start = anchor == Anchor::left ? 0 : anchor == Anchor::right ? -length : -length / 2;
  for (const char character : text) {
    for (int row = 0; row < font::height; ++row) {
      for (int column = 0; column < font::width; ++column) {
        if (!font::has_dot(character, column, row)) continue;
        const int along = start + column * dot;
        const int down = row * dot - (font::height - 2) * dot / 2;
        fill(anchor == Anchor::upwards ? Rectangle{x + down, y - along - dot, dot, dot}
                                       : Rectangle{x + along, y + down, dot, dot},
             ink);
      }
    }
    start += advance;
  }
}

}  // namespace fftsmith::tools
