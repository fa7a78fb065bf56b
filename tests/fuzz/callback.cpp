#include <cstdlib>

#include "fftsmith/error.hpp"
#include "generator/emit/prefix.hpp"
#include "generator/model/callback_source.hpp"
#include "generator/model/places.hpp"
#include "generator/model/tokens.hpp"

using namespace fftsmith;

/// An empty prefix changes no source. Parameters are refused, or else have names that can be given.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const Callback callback{"f", {bytes, size}};
  const CallbackSource source(callback);
  if (with_prefix(callback.source, "", {}) != callback.source) std::abort();
  try {
    for (const CallbackParameter& parameter : parameters_of(callback)) {
      if (!is_identifier(parameter.name)) std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
