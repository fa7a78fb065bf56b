#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "tools/common/numbers.hpp"

using namespace fftsmith::tools;

namespace {

template <class Value>
Value parsed_or_zero(Value (*parse)(std::string_view), std::string_view text) try {
  return parse(text);
} catch (const std::invalid_argument&) {
  return {};
}

}  // namespace

/// A number is refused or finite. A shape is refused, or else survives being printed and read
/// again.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  if (!std::isfinite(parsed_or_zero(parse_real, {bytes, size}))) std::abort();
  parsed_or_zero(parse_bytes, {bytes, size});
  parsed_or_zero(parse_integers, {bytes, size});
  Shape shape;
  try {
    shape = parse_shape({bytes, size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  if (parse_shape(format_shape(shape)) != shape) std::abort();
  return 0;
}
