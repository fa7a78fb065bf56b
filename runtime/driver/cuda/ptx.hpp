#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "generator/model/numbers.hpp"

namespace fftsmith::driver::cuda {

struct Ptx {
  std::string text{};
  /// What a launch must provide. CUDA limits the local memory that the text itself declares.
  Int local_bytes = 0;
  /// Of any of its kernels.
  std::size_t most_parameters = 0;
};

/// What NVIDIA's OpenCL compiled, as CUDA can run it. That this is possible is not documented, so
/// any register or directive that we have not seen throws ErrorCode::build_failed.
///
/// With `overlaps`, a kernel may be launched before its predecessor has ended, and waits for that.
Ptx for_cuda(std::string_view compiled, bool overlaps);

}  // namespace fftsmith::driver::cuda
