#pragma once

#include <string>

#include "tools/command/picture/canvas.hpp"

namespace fftsmith::tools {

/// Throws in a build without libpng, and says what to install.
void require_png();

/// The bytes of a file.
std::string encode_png(const Canvas& canvas);

}  // namespace fftsmith::tools
