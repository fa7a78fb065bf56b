#include "runtime/pocl_binary.hpp"

#include <fmt/format.h>

#include <cstring>
#include <random>
#include <string_view>

namespace fftsmith {
namespace {

using namespace std::string_view_literals;

// Places in the header, which holds no text of the kernel's.
constexpr std::size_t version_at = 16;
constexpr std::size_t folder_at = 36;
constexpr std::size_t first_file_at = 85;

}  // namespace

std::vector<std::byte> mended_for_pocl(std::vector<std::byte> binary, bool is_one_cpu_item) {
  const std::string_view text(reinterpret_cast<const char*>(binary.data()), binary.size());
  const auto holds = [&](std::size_t at, std::string_view bytes) {
    return at < text.size() && text.substr(at).starts_with(bytes);
  };
  const auto put = [&](std::size_t at, std::string_view bytes) {
    std::memcpy(&binary[at], bytes.data(), bytes.size());
  };
  if (!holds(0, "poclbin\0"sv)) return binary;

  // With POCL_KERNEL_CACHE=0 the folder goes with the first program that is released, and any other
  // process that has loaded the binary aborts. So each load gets a folder of its own.
  const std::string folder = fmt::format("_UNCACHED_{:06x}", std::random_device()() & 0xffffff);
  if (holds(folder_at, "_UNCACHED_") && holds(folder_at + folder.size(), "\0"sv))
    put(folder_at, folder);

  // Given the bitcode, pocl passes over the machine code beside it and compiles for the group's
  // size at the first launch. A group of one gains nothing by that. Only version 9 on a CPU is
  // known to do without the bitcode.
  if (is_one_cpu_item && holds(version_at, "\x09\0\0\0"sv) &&
      holds(first_file_at, "\x0b\0\0\0/program.bc"sv))
    put(first_file_at, "\x0b\0\0\0/ignored.bc"sv);
  return binary;
}

}  // namespace fftsmith
