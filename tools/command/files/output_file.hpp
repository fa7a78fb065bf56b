#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

#include "os/files.hpp"

namespace fftsmith::tools {

/// A file that appears whole or not at all: it is written under a temporary name, which an
/// exception or a terminating signal removes. Two may be open at a time.
/// Errors are std::system_error with the file's name.
class OutputFile {
 public:
  /// Throws if `path` could not be written, so that no work is spent on it.
  static void check(const std::filesystem::path& path);

  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void seek(std::size_t position);
  /// Where what has been written so far can be read. Not for a pipe or device.
  [[nodiscard]] const std::filesystem::path& flushed();
  /// Puts the file in place. If it replaces one, it takes over its permissions.
  void commit();

 private:
  std::filesystem::path path_;
  /// Both are empty for a pipe or device, which is written directly.
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  /// Tells the signal handler of the temporary file.
  std::atomic<const std::filesystem::path::value_type*>& unfinished_;
  os::File stream_;
};

}  // namespace fftsmith::tools
