#include "os/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <optional>
#include <tuple>

namespace fftsmith::os {
namespace {

namespace fs = std::filesystem;

/// That of a name in /dev/fd, or of a link to one.
std::optional<int> descriptor_of(fs::path path) {
  std::error_code error;
  const fs::path folder = fs::canonical("/dev/fd", error);
  if (error || !fs::exists(path, error)) return {};
  while (fs::canonical(path.parent_path() / ".", error) != folder) {
    if (!fs::is_symlink(path, error)) return {};
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  const std::string name = path.filename().string();
  int descriptor = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), descriptor).ec != std::errc())
    return {};
  return descriptor;
}

}  // namespace

bool is_stream(const fs::path& path) { return fs::is_other(path) || descriptor_of(path); }

File open(const fs::path& path, Mode mode) {
  // Opened anew, a file that the shell appends to would be emptied. A pipe is opened anew, since
  // the inherited end may be non-blocking.
  const std::optional<int> descriptor = mode == Mode::write ? descriptor_of(path) : std::nullopt;
  if (descriptor && fs::is_regular_file(path))
    return File(fdopen(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), "wb"));
  const char* const letters = mode == Mode::read ? "rbe" : mode == Mode::write ? "wbe" : "wbxe";
  return File(std::fopen(path.c_str(), letters));
}

bool seek(std::FILE* file, std::size_t position) {
  return fseeko(file, static_cast<off_t>(position), SEEK_SET) == 0;
}

bool sync(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

void copy_permissions(const fs::path& from, std::FILE* to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  std::ignore = fchown(fileno(to), static_cast<uid_t>(-1), old.st_gid);
  fchmod(fileno(to), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

void copy_owner(const fs::path& from, std::FILE* to) {
  struct stat old {};
  if (stat(from.c_str(), &old) == 0)
    std::ignore = fchown(fileno(to), old.st_uid, static_cast<gid_t>(-1));
}

bool replace(const fs::path& from, const fs::path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

void unlink(const char* path) { ::unlink(path); }

std::shared_ptr<char[]> map(const fs::path& path, std::size_t bytes, bool is_written) {
  const File file(std::fopen(path.c_str(), is_written ? "r+be" : "rbe"));
  if (!file) return nullptr;
  void* const start = mmap(nullptr, bytes, PROT_READ | (is_written ? PROT_WRITE : 0), MAP_SHARED,
                           fileno(file.get()), 0);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<char*>(start), [bytes](char* first) { munmap(first, bytes); }};
}

FileLock::FileLock(const fs::path& path, Sharing sharing) : file_(open(path, Mode::read)) {
  const int operation = sharing == Sharing::exclusive ? LOCK_EX : LOCK_SH;
  while (file_ && flock(fileno(file_.get()), operation) != 0 && errno == EINTR) {
  }
}

}  // namespace fftsmith::os
