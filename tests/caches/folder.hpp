#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace fftsmith::test {

namespace fs = std::filesystem;

/// A folder that lasts as long as a test case.
struct Folder {
  Folder() { fs::create_directory(path); }
  ~Folder() { fs::remove_all(path); }

  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(path), {}}; }

  const fs::path path = fs::current_path() / ("cache" + std::to_string(getpid()));
};

inline std::string text_in(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void put(const fs::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

}  // namespace fftsmith::test
