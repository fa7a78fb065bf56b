// Stands in for png.cpp where libpng was not found.

#include <stdexcept>

#include "tools/command/picture/png.hpp"

namespace fftsmith::tools {

void require_png() {
  throw std::runtime_error(
      "this build of fftsmith has no .png files; install libpng (libpng-dev) and build it again");
}

std::string encode_png(const Canvas&) {
  require_png();
  return {};
}

}  // namespace fftsmith::tools
