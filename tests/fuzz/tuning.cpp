#include <cstdlib>

#include "fftsmith/fftsmith.hpp"

using namespace fftsmith;

/// Records are refused, or else survive being written and read again, and never stop a plan.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const auto tuning = std::make_shared<Tuning>();
  try {
    tuning->merge_json({bytes, size});
  } catch (const Error&) {
    return 0;
  }
  Tuning copy;
  copy.merge_json(tuning->to_json());
  if (copy.to_json() != tuning->to_json()) std::abort();
  outline({.shape = {1000}, .batch = 100'000},
          {.profile = "hopper", .tuning = tuning, .default_tuning = false});
  return 0;
}
