#include <cstdlib>
#include <stdexcept>

#include "tools/common/numbers.hpp"

using namespace fftsmith::tools;

/// A shape is refused, or else survives being printed and read again.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  Shape shape;
  try {
    shape = parse_shape({bytes, size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  if (parse_shape(format_shape(shape)) != shape) std::abort();
  return 0;
}
