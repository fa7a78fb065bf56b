#include <sys/stat.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "generator/model/fail.hpp"
#include "generator/tuning/file_lock.hpp"
#include "generator/tuning/record_set.hpp"

namespace fftsmith {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::string name_of(const std::string& path) { return fmt::format("the tuning file {:?}", path); }

[[noreturn]] void cannot(const char* verb, const std::string& path, int cause = errno) {
  fail(ErrorCode::invalid_tuning, "cannot {} {}: {}", verb, name_of(path),
       std::generic_category().message(cause));
}

/// Readers see the old text or the new, and after a crash so does everyone.
void replace(const fs::path& target, const std::string& text, const std::string& path) {
  const fs::path temporary =
      target.parent_path() / fmt::format(".fftsmith-{:08x}", std::random_device()());
  const File file(std::fopen(temporary.c_str(), "wbxe"));
  if (!file) cannot("write", path);
  struct stat old {};
  if (stat(target.c_str(), &old) == 0) fchmod(fileno(file.get()), old.st_mode & ACCESSPERMS);
  if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(temporary.c_str());
    cannot("write", path, cause);
  }
}

/// The file that `path` leads to, which need not exist yet.
fs::path writable_target(const std::string& path) {
  if (path.empty()) cannot("write", path, ENOENT);
  // This refuses a loop of links too.
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannot("write", path);
  std::error_code ignored;
  fs::path target = fs::path(".") / path;
  while (fs::is_symlink(target, ignored))
    target = target.parent_path() / fs::read_symlink(target, ignored);
  if (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored))
    fail(ErrorCode::invalid_tuning, "cannot write {}: it is not a regular file", name_of(path));
  return target;
}

}  // namespace

std::vector<Record> read_records(const std::string& path, bool must_exist) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file && errno == ENOENT && !must_exist) return {};
  if (!file) cannot("read", path);
  std::string text;
  std::array<char, 16384> piece{};
  while (text.size() <= max_tuning_bytes && std::feof(file.get()) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) cannot("read", path);
  }
  return text.empty() ? std::vector<Record>{} : parse_records(text, name_of(path));
}

void add_to_file(const std::string& path, const std::vector<Record>& records) {
  const fs::path target = writable_target(path);
  // The file itself is replaced, so its folder holds the lock.
  const FileLock lock(target.parent_path().c_str(), LOCK_EX);
  RecordSet merged(read_records(path, false));
  merged.merge(records);
  const std::string text = print_records(merged.all());
  // Never write what could not be read again.
  parse_records(text, "with the new records, " + name_of(path));
  replace(target, text, path);
}

}  // namespace fftsmith
