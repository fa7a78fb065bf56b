// A client with no OpenCL header, which plans and catches the library's exception.

#include <fftsmith/fftsmith.hpp>
#include <string>

int main() {
  const std::string version = std::to_string(FFTSMITH_VERSION_MAJOR) + '.' +
                              std::to_string(FFTSMITH_VERSION_MINOR) + '.' +
                              std::to_string(FFTSMITH_VERSION_PATCH);
  if (fftsmith_version() != version) return 1;
  if (fftsmith::outline({.shape = {64}}, {.profile = "gpu"}).steps.size() != 1) return 1;
  try {
    fftsmith::outline({.shape = {0}}, {.profile = "gpu"});
  } catch (const fftsmith::Error& error) {
    return error.code() == fftsmith::ErrorCode::invalid_transform ? 0 : 1;
  }
  return 1;
}
