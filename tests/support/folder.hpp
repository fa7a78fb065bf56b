#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"

namespace fftsmith::test {

namespace fs = std::filesystem;

inline fs::path make_temporary_folder() {
  fs::path path =
      fs::temp_directory_path() / ("fftsmith-test-" + std::to_string(std::random_device()()));
  REQUIRE(fs::create_directory(path));
  return path;
}

/// A folder that lasts as long as a test case.
struct Folder {
  ~Folder() { fs::remove_all(path); }

  [[nodiscard]] std::string file(const char* name) const { return (path / name).string(); }
  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(path), {}}; }

  const fs::path path = make_temporary_folder();
};

inline std::string text_in(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void put(const fs::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

}  // namespace fftsmith::test
