#include "tools/command/files/output_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>
#include <utility>

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 2> unfinished_files{};

void remove_unfinished_and_stop(int signal) {
  for (const char* const path : unfinished_files) {
    if (path != nullptr) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Leaves alone what is ignored, as under nohup, or has a handler already.
void replace_default(int signal, void (*handler)(int)) {
  struct sigaction current {};
  sigaction(signal, nullptr, &current);
  if (current.sa_handler == SIG_DFL) std::signal(signal, handler);
}

void install_signal_handlers() {
  for (const int signal : {SIGALRM, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT,
                           SIGSEGV, SIGSYS, SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    replace_default(signal, remove_unfinished_and_stop);
  }
  // A file size limit then fails the write like a full disk, instead of killing the process.
  replace_default(SIGXFSZ, SIG_IGN);
}

[[noreturn]] void fail(const fs::path& path, int cause = errno) {
  throw std::system_error(cause, std::generic_category(),
                          fmt::format("cannot write {:?}", path.string()));
}

/// The file that `path` leads to, which need not exist yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

fs::path directory_of(const fs::path& path) { return path.parent_path() / "."; }

}  // namespace

void OutputFile::check(const fs::path& path) {
  // Done here to come before OpenCL: a driver's compiler adds handlers that chain to earlier ones.
  install_signal_handlers();

  if (path.empty()) fail(path, ENOENT);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail(path);
  if (fs::is_directory(path)) fail(path, EISDIR);
  if (fs::is_other(path)) return;
  if (access(directory_of(follow_links(path)).c_str(), W_OK) != 0) fail(path);
}

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)),
      unfinished_(unfinished_files[unfinished_files[0] == nullptr ? 0 : 1]) {
  check(path_);
  // This one comes after the compiler's, from which abort() goes straight on to end the process.
  std::signal(SIGABRT, remove_unfinished_and_stop);
  if (fs::is_other(path_)) {
    stream_ = std::fopen(path_.c_str(), "wb");
  } else {
    target_ = follow_links(path_);
    temporary_ = directory_of(target_) / fmt::format(".fftsmith-{:08x}", std::random_device()());
    unfinished_ = temporary_.c_str();
    stream_ = std::fopen(temporary_.c_str(), "wbx");
  }
  if (stream_ == nullptr) {
    unfinished_ = nullptr;
    fail(path_);
  }
  // Before any data, which may be private. Some file systems have no permissions to set.
  struct stat old {};
  if (stat(target_.c_str(), &old) == 0) fchmod(fileno(stream_), old.st_mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (const char* const path = unfinished_.load()) unlink(path);
  unfinished_ = nullptr;
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail(path_);
}

void OutputFile::seek(std::size_t position) {
  if (fseeko(stream_, static_cast<off_t>(position), SEEK_SET) != 0) fail(path_);
}

const fs::path& OutputFile::flushed() {
  if (std::fflush(stream_) != 0) fail(path_);
  return temporary_;
}

void OutputFile::commit() {
  if (flushed().empty()) return;
  // The file that is replaced may be the only copy of the input, so the data must be on disk first.
  if (fsync(fileno(stream_)) != 0) fail(path_);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(path_);
  unfinished_ = nullptr;
}

}  // namespace fftsmith::tools
