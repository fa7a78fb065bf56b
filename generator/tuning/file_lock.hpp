#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace fftsmith {

/// Waits for and holds an advisory lock on a file or folder, against other threads and processes.
/// Where there is none to be had, as on some network file systems, work goes on without.
class FileLock {
 public:
  /// `operation` is LOCK_EX or LOCK_SH.
  FileLock(const char* path, int operation) : descriptor_(open(path, O_RDONLY | O_CLOEXEC)) {
    while (descriptor_ >= 0 && flock(descriptor_, operation) != 0 && errno == EINTR) {
    }
  }
  ~FileLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace fftsmith
