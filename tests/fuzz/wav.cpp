#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "tools/command/files/wav_header.hpp"

using namespace fftsmith::tools;

/// A file is refused, or else its samples lie within it.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::stringbuf file(std::string(bytes, size));
  try {
    const WavData data = find_wav_data(file, size);
    if (data.offset + data.open_frames.value_or(0) > size) std::abort();
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
