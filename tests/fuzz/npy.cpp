#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "tools/command/files/npy_header.hpp"

using namespace fftsmith::tools;

/// A header is refused, or else survives being written and read again.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::istringstream stream(std::string(bytes, size));
  std::string written;
  try {
    written = format_npy_header(read_npy_header(stream));
  } catch (const std::runtime_error&) {
    return 0;
  }
  stream = std::istringstream(written);
  if (format_npy_header(read_npy_header(stream)) != written) std::abort();
  return 0;
}
