#include <cstdlib>

#include "fftsmith/error.hpp"
#include "generator/model/profile.hpp"

using namespace fftsmith;

/// A profile is refused, or else survives being printed and read again.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::string printed;
  try {
    printed = print_profile(parse_profile({bytes, size}, "the text"));
  } catch (const Error&) {
    return 0;
  }
  if (print_profile(parse_profile(printed, "the copy")) != printed) std::abort();
  return 0;
}
