#include "runtime/pocl_binary.hpp"

#include <fmt/format.h>

#include <cstring>
#include <random>
#include <string_view>

namespace fftsmith {

std::vector<std::byte> mended_for_pocl(std::vector<std::byte> binary, std::size_t group_size) {
  const std::string_view text(reinterpret_cast<const char*>(binary.data()), binary.size());
  if (!text.starts_with("poclbin")) return binary;
  const auto rename = [&](std::string_view start, std::string_view name) {
    const std::size_t at = text.find(start);
    if (at != std::string_view::npos && at + name.size() <= text.size())
      std::memcpy(&binary[at], name.data(), name.size());
  };
  // With POCL_KERNEL_CACHE=0 the folder goes with the first program that is released, and any other
  // process that has loaded the binary aborts. So each load gets a folder of its own.
  rename("_UNCACHED_", fmt::format("_UNCACHED_{:06x}", std::random_device()() & 0xffffff));
  // Given the bitcode, pocl passes over the machine code beside it and compiles for the group's
  // size at the first launch. A group of one gains nothing by that.
  if (group_size == 1) rename("/program.bc", "/ignored.bc");
  return binary;
}

}  // namespace fftsmith
