#include "tools/command/picture/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <stdexcept>

namespace fftsmith::tools {

void require_png() {}

std::string encode_png(const Canvas& canvas) {
  const auto colours = palette();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(canvas.width());
  image.height = static_cast<png_uint_32>(canvas.height());
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = static_cast<png_uint_32>(colours.size());
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, canvas.pixels().data(), 0,
                                colours.data()) == 0)
    throw std::runtime_error(fmt::format("cannot make the picture: {}", image.message));
  bytes.resize(size);
  return bytes;
}

}  // namespace fftsmith::tools
