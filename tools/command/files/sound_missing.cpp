// Stands in for sound.cpp where libsndfile was not found.

#include <stdexcept>

#include "tools/command/files/sound.hpp"

namespace fftsmith::tools {
namespace {

[[noreturn]] void refuse() {
  throw std::runtime_error(
      "this build of fftsmith has no sound files; install libsndfile (libsndfile1-dev) and build "
      "it again");
}

}  // namespace

Sound open_sound(const std::filesystem::path&, const WavData&) { refuse(); }

void check_sound(const ArrayLayout&, const SoundFormat&) { refuse(); }

std::size_t write_sound(ArrayReader&, const SoundFormat&, const std::filesystem::path&) {
  refuse();
}

}  // namespace fftsmith::tools
