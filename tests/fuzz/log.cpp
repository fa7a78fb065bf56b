#include "fftsmith/error.hpp"
#include "fftsmith/tuning.hpp"
#include "generator/model/profile.hpp"

using namespace fftsmith;

/// A tuning log is refused, or else gives a profile that can be read.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::string profile;
  try {
    profile = fit_profile({bytes, size});
  } catch (const Error&) {
    return 0;
  }
  parse_profile(profile, "the fit");
  return 0;
}
