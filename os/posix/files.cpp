#include "os/files.hpp"

#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

namespace fftsmith::os {

namespace fs = std::filesystem;

File open(const fs::path& path, Mode mode) {
  const char* const letters = mode == Mode::read ? "rbe" : mode == Mode::write ? "wbe" : "wbxe";
  return File(std::fopen(path.c_str(), letters));
}

bool seek(std::FILE* file, std::size_t position) {
  return fseeko(file, static_cast<off_t>(position), SEEK_SET) == 0;
}

bool sync(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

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
