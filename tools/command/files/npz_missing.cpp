// Stands in for npz.cpp where libzip was not found.

#include <stdexcept>

#include "tools/command/files/npz.hpp"

namespace fftsmith::tools {

void require_npz() {
  throw std::runtime_error(
      "this build of fftsmith has no .npz files; install libzip (libzip-dev) and build it again");
}

NpzMember open_npz(const std::filesystem::path&, const std::string&, const std::string&) {
  require_npz();
  return {};
}

void write_npz(const std::filesystem::path&, OutputFile&) { require_npz(); }

}  // namespace fftsmith::tools
