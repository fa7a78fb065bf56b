#pragma once

// A function that returns false or null has left the cause in errno.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <system_error>

namespace fftsmith::os {

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

/// `create` fails if the file exists.
enum class Mode : std::uint8_t { read, write, create };

/// A pipe, a device, or a name such as /dev/stdout for what the process already has open. It is
/// written where it stands, and cannot be replaced.
bool is_stream(const std::filesystem::path& path);
/// Opens a file for bytes. It may be renamed or removed while open, and no child inherits it.
File open(const std::filesystem::path& path, Mode mode);
bool seek(std::FILE* file, std::size_t position);
/// Returns once what has been written is on the disk.
bool sync(std::FILE* file);
bool is_terminal(std::FILE* file);
bool may_write(const std::filesystem::path& path);
/// The mode and the group, as far as they can be set. Does nothing if `from` is missing.
void copy_permissions(const std::filesystem::path& from, std::FILE* to);
/// The same for the owner. Call it last: a file that was given away may not open again.
void copy_owner(const std::filesystem::path& from, std::FILE* to);
/// The file that `path` leads to, which need not exist yet. may_write() refuses a loop of links.
inline std::filesystem::path followed(std::filesystem::path path) {
  std::error_code ignored;
  while (std::filesystem::is_symlink(path, ignored))
    path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
  return path;
}
/// A new, hidden name for the file that is to replace `target`.
inline std::filesystem::path temporary_beside(const std::filesystem::path& target) {
  return target.parent_path() / (".fftsmith-" + std::to_string(std::random_device()()));
}
/// Renames a file over another, which someone may be reading.
bool replace(const std::filesystem::path& from, const std::filesystem::path& to);
/// Removes a file, and may be called in a signal handler.
void unlink(const std::filesystem::path::value_type* path);

/// The first `bytes` of a file, as memory.
std::shared_ptr<char[]> map(const std::filesystem::path& path, std::size_t bytes, bool is_written);

enum class Sharing : std::uint8_t { exclusive, shared };

/// Waits for and holds an advisory lock on a file or folder, against other threads and processes.
/// Where there is none to be had, as on some network file systems, work goes on without.
class FileLock {
 public:
  FileLock(const std::filesystem::path& path, Sharing sharing);

 private:
  File file_;
};

}  // namespace fftsmith::os
