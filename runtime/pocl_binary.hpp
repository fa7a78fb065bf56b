#pragma once

#include <cstddef>
#include <vector>

namespace fftsmith {

/// pocl's binary is an archive of a folder in its own cache, which loading unpacks again. This
/// renames two things in it, where they lie exactly as expected, and leaves any other binary alone.
/// `is_one_cpu_item`: the device is a CPU and the kernel's groups have one work-item.
std::vector<std::byte> mended_for_pocl(std::vector<std::byte> binary, bool is_one_cpu_item);

}  // namespace fftsmith
