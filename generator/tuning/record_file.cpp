#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "generator/model/fail.hpp"
#include "generator/tuning/record_set.hpp"
#include "os/files.hpp"

namespace fftsmith {
namespace {

namespace fs = std::filesystem;

std::string name_of(const std::string& path) { return fmt::format("the tuning file {:?}", path); }

[[noreturn]] void cannot(const char* verb, const std::string& path, int cause = errno) {
  fail(ErrorCode::invalid_tuning, "cannot {} {}: {}", verb, name_of(path),
       std::generic_category().message(cause));
}

/// Readers see the old text or the new, and after a crash so does everyone.
void replace(const fs::path& target, const std::string& text, const std::string& path) {
  const fs::path temporary = os::temporary_beside(target);
  const os::File file = os::open(temporary, os::Mode::create);
  if (!file) cannot("write", path);
  os::copy_permissions(target, file.get());
  os::copy_owner(target, file.get());
  if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      !os::sync(file.get()) || !os::replace(temporary, target)) {
    const int cause = errno;
    os::unlink(temporary.c_str());
    cannot("write", path, cause);
  }
}

/// The file that `path` leads to, which need not exist yet.
fs::path writable_target(const std::string& path) {
  if (path.empty()) cannot("write", path, ENOENT);
  // This refuses a loop of links too.
  if (!os::may_write(path) && errno != ENOENT) cannot("write", path);
  std::error_code ignored;
  fs::path target = os::followed(fs::path(".") / path);
  if (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored))
    fail(ErrorCode::invalid_tuning, "cannot write {}: it is not a regular file", name_of(path));
  return target;
}

}  // namespace

std::string read_tuning_text(const std::string& path, bool must_exist) {
  const os::File file = os::open(path, os::Mode::read);
  if (!file && errno == ENOENT && !must_exist) return {};
  if (!file) cannot("read", path);
  std::string text;
  std::array<char, 16384> piece{};
  while (text.size() <= max_tuning_bytes && std::feof(file.get()) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) cannot("read", path);
  }
  return text;
}

std::vector<Record> records_in(const std::string& text, const std::string& path) {
  return text.empty() ? std::vector<Record>{} : parse_records(text, name_of(path));
}

void add_to_file(const std::string& path, const std::vector<Record>& records) {
  const fs::path target = writable_target(path);
  // The file itself is replaced, so its folder holds the lock.
  const os::FileLock lock(target.parent_path(), os::Sharing::exclusive);
  RecordSet merged(records_in(read_tuning_text(path, false), path));
  merged.merge(records);
  const std::string text = print_records(merged.all());
  // Never write what could not be read again.
  parse_records(text, "with the new records, " + name_of(path));
  replace(target, text, path);
}

}  // namespace fftsmith
