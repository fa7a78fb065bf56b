#include "os/files.hpp"

#include <string>

#include "os/windows/handles.hpp"

namespace fftsmith::os {
namespace {

namespace fs = std::filesystem;

File open_shared(const fs::path& path, DWORD access, DWORD disposition) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    errno = EISDIR;
    return nullptr;
  }
  return file_of(
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr),
      access == GENERIC_READ ? "rb" : "wb");
}

/// Windows locks no folder, so one file among the temporary ones stands for all.
File lockable(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return open(path, Mode::read);
  return open_shared(fs::temp_directory_path(ignored) / "fftsmith-folders.lock", GENERIC_READ,
                     OPEN_ALWAYS);
}

}  // namespace

bool is_stream(const fs::path& path) { return fs::is_other(path); }

File open(const fs::path& path, Mode mode) {
  if (mode == Mode::read) return open_shared(path, GENERIC_READ, OPEN_EXISTING);
  return open_shared(path, GENERIC_WRITE, mode == Mode::create ? CREATE_NEW : CREATE_ALWAYS);
}

bool seek(std::FILE* file, std::size_t position) {
  return _fseeki64(file, static_cast<std::int64_t>(position), SEEK_SET) == 0;
}

bool sync(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

bool is_terminal(std::FILE* file) {
  // A console takes escape sequences only when it is asked to.
  DWORD mode = 0;
  return GetConsoleMode(handle_of(file), &mode) != 0 &&
         SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool may_write(const fs::path& path) {
  constexpr int write_access = 2;
  return _waccess(path.c_str(), write_access) == 0;
}

// A new file takes its folder's access rules, and no read-only one can be replaced.
void copy_permissions(const fs::path& /*from*/, std::FILE* /*to*/) {}
void copy_owner(const fs::path& /*from*/, std::FILE* /*to*/) {}

bool replace(const fs::path& from, const fs::path& to) {
  // Windows refuses while the target is open, as it briefly is for a reader or a virus scanner.
  for (DWORD milliseconds = 1;; milliseconds *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return true;
    failure();
    if (errno != EACCES || milliseconds > 1000) return false;
    Sleep(milliseconds);
  }
}

void unlink(const wchar_t* path) { DeleteFileW(path); }

std::shared_ptr<char[]> map(const fs::path& path, std::size_t bytes, bool is_written) {
  const File file =
      open_shared(path, GENERIC_READ | (is_written ? GENERIC_WRITE : 0), OPEN_EXISTING);
  if (!file) return nullptr;
  const Handle mapping(CreateFileMappingW(
      handle_of(file.get()), nullptr, is_written ? PAGE_READWRITE : PAGE_READONLY, 0, 0, nullptr));
  if (!mapping) return failure();
  void* const start =
      MapViewOfFile(mapping.get(), is_written ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, bytes);
  if (start == nullptr) return failure();
  return {static_cast<char*>(start), UnmapViewOfFile};
}

FileLock::FileLock(const fs::path& path, Sharing sharing) : file_(lockable(path)) {
  if (!file_) return;
  // A lock bars access to its bytes, so it takes one far beyond the file's end.
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30;
  LockFileEx(handle_of(file_.get()), sharing == Sharing::exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0, 0,
             1, 0, &place);
}

}  // namespace fftsmith::os
