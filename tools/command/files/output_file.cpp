#include "tools/command/files/output_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "os/process.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const fs::path::value_type*>, 2> unfinished_files{};

void remove_unfinished_and_stop(int signal) {
  for (const fs::path::value_type* const path : unfinished_files) {
    if (path != nullptr) os::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

[[noreturn]] void cannot_write(const fs::path& path, int cause = errno) {
  throw std::system_error(cause, std::generic_category(),
                          fmt::format("cannot write {:?}", path.string()));
}

fs::path directory_of(const fs::path& path) { return path.parent_path() / "."; }

}  // namespace

void OutputFile::check(const fs::path& path) {
  // Done here to come before OpenCL: a driver's compiler adds handlers that chain to earlier ones.
  os::catch_fatal_signals(remove_unfinished_and_stop);

  if (path.empty()) cannot_write(path, ENOENT);
  if (!os::may_write(path) && errno != ENOENT) cannot_write(path);
  if (fs::is_directory(path)) cannot_write(path, EISDIR);
  if (os::is_stream(path)) return;
  if (!os::may_write(directory_of(os::followed(path)))) cannot_write(path);
}

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)),
      unfinished_(unfinished_files[unfinished_files[0] == nullptr ? 0 : 1]) {
  check(path_);
  // This one comes after the compiler's, from which abort() goes straight on to end the process.
  std::signal(SIGABRT, remove_unfinished_and_stop);
  if (os::is_stream(path_)) {
    stream_ = os::open(path_, os::Mode::write);
  } else {
    target_ = os::followed(path_);
    temporary_ = os::temporary_beside(target_);
    unfinished_ = temporary_.c_str();
    stream_ = os::open(temporary_, os::Mode::create);
  }
  if (stream_ == nullptr) {
    unfinished_ = nullptr;
    cannot_write(path_);
  }
  // Before any data, which may be private.
  os::copy_permissions(target_, stream_.get());
}

OutputFile::~OutputFile() {
  stream_.reset();
  if (const auto* const path = unfinished_.load()) os::unlink(path);
  unfinished_ = nullptr;
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size())
    cannot_write(path_);
}

void OutputFile::seek(std::size_t position) {
  if (!os::seek(stream_.get(), position)) cannot_write(path_);
}

const fs::path& OutputFile::flushed() {
  if (std::fflush(stream_.get()) != 0) cannot_write(path_);
  return temporary_;
}

void OutputFile::commit() {
  if (flushed().empty()) return;
  os::copy_owner(target_, stream_.get());
  // The file that is replaced may be the only copy of the input, so the data must be on disk first.
  if (!os::sync(stream_.get())) cannot_write(path_);
  if (!os::replace(temporary_, target_)) cannot_write(path_);
  unfinished_ = nullptr;
}

}  // namespace fftsmith::tools
