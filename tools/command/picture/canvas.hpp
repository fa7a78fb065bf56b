#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fftsmith::tools {

/// An index into palette(): one of the shades, or ink or paper.
using Colour = std::uint8_t;
inline constexpr int shades = 254;
inline constexpr Colour ink = 254;
inline constexpr Colour paper = 255;

/// In sRGB. The shades run from dark blue over red to pale yellow, in even steps of lightness.
std::array<std::array<std::uint8_t, 3>, 256> palette();

/// In pixels from the top left.
struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 1;
  int height = 1;

  [[nodiscard]] int right() const { return left + width; }
  [[nodiscard]] int bottom() const { return top + height; }
};

/// Which point of a text is given. With `upwards` it is the middle, and the text reads upwards.
enum class Anchor { left, middle, right, upwards };

class Canvas {
 public:
  Canvas(int width, int height);

  /// What lies outside is left out.
  void fill(const Rectangle& area, Colour colour);
  /// `y` is half way up its digits.
  void write(std::string_view text, int x, int y, Anchor anchor);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// Row by row, from the top.
  [[nodiscard]] const std::vector<Colour>& pixels() const { return pixels_; }

  /// Of a text, in pixels.
  static int length_of(std::string_view text);

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace fftsmith::tools
