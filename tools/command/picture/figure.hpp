#pragma once

#include "tools/command/picture/canvas.hpp"
#include "tools/command/picture/spectrogram.hpp"

namespace fftsmith::tools {

/// A panel for each channel, with axes, beside a colour bar in decibels.
Canvas draw(const Spectrogram& spectrogram);

}  // namespace fftsmith::tools
