#include "runtime/caches/disk_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "os/process.hpp"

namespace fftsmith {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".fftsmith";
constexpr std::size_t name_digits = 16;
/// A larger file is not worth reading.
constexpr std::size_t max_entry_bytes = std::size_t{256} << 20;

std::string_view text_of(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A build whose standard library hashes otherwise just has other entries.
std::uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

fs::path path_of(const fs::path& folder, std::uint64_t number) {
  return folder / fmt::format("{:0{}x}{}", number, name_digits, extension);
}

bool is_entry_name(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == name_digits &&
         name.substr(name_digits) == extension;
}

/// An entry is this and then the value. Its length depends on the key alone.
std::string heading_of(std::string_view key, const Bytes& value) {
  return fmt::format("fftsmith cache 1 {:016x} {:016x}\n{}", value.size(), hash_of(text_of(value)),
                     key);
}

/// Other processes may add and remove entries meanwhile.
void trim(const fs::path& folder, std::uintmax_t max_bytes) {
  struct Entry {
    fs::path path;
    fs::file_time_type used;
    std::uintmax_t bytes;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); file != end(file); file.increment(error)) {
    if (!is_entry_name(file->path().filename().string()) || file->is_symlink(error)) continue;
    Entry entry{file->path(), file->last_write_time(error), file->file_size(error)};
    if (!error) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > max_bytes) fs::remove(entry.path, error);
  }
}

}  // namespace

DiskCache::DiskCache(const Options& options)
    : folder_(options.cache_directory), max_bytes_(options.max_cache_bytes) {
  if (folder_.empty()) folder_ = os::variable("FFTSMITH_CACHE");
  // An entry may be stored later, from another working directory.
  std::error_code error;
  if (!folder_.empty()) folder_ = fs::absolute(folder_, error).string();
}

Bytes DiskCache::load(const std::string& key) const {
  if (folder_.empty()) return {};
  const fs::path path = path_of(folder_, hash_of(key));
  std::string heading = heading_of(key, {});
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size < heading.size() || size > max_entry_bytes) return {};

  Bytes value(size - heading.size());
  std::ifstream file(path, std::ios::binary);
  file.read(heading.data(), std::ssize(heading));
  file.read(reinterpret_cast<char*>(value.data()), std::ssize(value));
  if (!file || heading != heading_of(key, value)) return {};
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return value;
}

bool DiskCache::make_ready() const {
  if (folder_.empty() || max_bytes_ == 0) return false;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  return fs::is_directory(folder_, ignored) && os::may_write(folder_);
}

void DiskCache::store(const std::string& key, const Bytes& value) const {
  const std::string heading = heading_of(key, value);
  if (!value.empty() && heading.size() + value.size() <= std::min(max_bytes_, max_entry_bytes)) {
    // A draft is named like an entry, so that one which a killed process leaves goes in its turn.
    std::random_device random;
    const fs::path draft = path_of(folder_, std::uniform_int_distribution<std::uint64_t>()(random));
    std::ofstream file(draft, std::ios::binary);
    file << heading << text_of(value);
    file.close();
    std::error_code error;
    if (file) {
      // The file system's own stamps can be too coarse to tell this entry from the one before.
      fs::last_write_time(draft, fs::file_time_type::clock::now(), error);
      fs::rename(draft, path_of(folder_, hash_of(key)), error);
    }
    if (!file || error) fs::remove(draft, error);
  }
  trim(folder_, max_bytes_);
}

}  // namespace fftsmith
