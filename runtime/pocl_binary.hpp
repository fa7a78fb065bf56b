#pragma once

#include <cstddef>
#include <vector>

namespace fftsmith {

/// pocl's binary is an archive of a folder in its own cache, which loading unpacks again. This
/// renames two things in it, where they are found, and leaves any other driver's binary as it is.
std::vector<std::byte> mended_for_pocl(std::vector<std::byte> binary, std::size_t group_size);

}  // namespace fftsmith
