#pragma once

namespace fftsmith::tools::font {

/// Of a glyph, in dots. The last two rows are below the baseline.
inline constexpr int width = 5;
inline constexpr int height = 9;

/// The font has only the characters of a spectrogram's labels; any other is blank.
bool has_dot(char character, int x, int y);

}  // namespace fftsmith::tools::font
