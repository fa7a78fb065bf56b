#include <cstdlib>

#include "fftsmith/error.hpp"
#include "runtime/driver/cuda/ptx.hpp"

using namespace fftsmith;

/// PTX is refused, or else asks for a size of local memory that makes sense.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  try {
    if (driver::cuda::for_cuda({bytes, size}, size % 2 == 0).local_bytes < 0) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
