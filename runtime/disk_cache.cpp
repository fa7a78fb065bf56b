#include "runtime/disk_cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string_view>
#include <vector>

namespace fftsmith {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".fftsmith-kernel";
constexpr std::size_t name_digits = 16;
/// A larger file is not ours, whatever its name, and is not worth reading.
constexpr std::size_t max_entry_bytes = std::size_t{64} << 20;

/// FNV-1a, which unlike std::hash is the same in every build.
std::uint64_t hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

fs::path path_of(const fs::path& folder, std::uint64_t number) {
  return folder / fmt::format("{:0{}x}{}", number, name_digits, extension);
}

bool is_entry_name(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == name_digits &&
         name.substr(name_digits) == extension;
}

/// An entry is this line, the key and the value. Its length depends on neither.
std::string heading_of(std::string_view key, std::string_view value) {
  return fmt::format("fftsmith kernel 1 {:016x} {:016x} {:016x}\n", key.size(), value.size(),
                     hash_of(value));
}

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size > max_entry_bytes) return {};
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  return file.read(bytes.data(), std::ssize(bytes)) ? bytes : std::string();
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
  const char* const named = std::getenv("FFTSMITH_CACHE");
  if (folder_.empty() && named != nullptr) folder_ = named;
}

std::string DiskCache::load(const std::string& key) const {
  if (folder_.empty()) return {};
  const fs::path path = path_of(folder_, hash_of(key));
  const std::string entry = read_file(path);
  std::string value = entry.substr(std::min(heading_of({}, {}).size() + key.size(), entry.size()));
  if (!entry.starts_with(heading_of(key, value) + key)) return {};
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return value;
}

bool DiskCache::make_ready() const {
  if (folder_.empty() || max_bytes_ == 0) return false;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  return fs::is_directory(folder_, ignored) && access(folder_.c_str(), W_OK) == 0;
}

void DiskCache::store(const std::string& key, const std::string& value) const {
  const std::string entry = heading_of(key, value) + key + value;
  if (!value.empty() && entry.size() <= std::min(max_bytes_, max_entry_bytes)) {
    // A draft is named like an entry, so that one which a killed process leaves goes in its turn.
    std::random_device random;
    const fs::path draft = path_of(folder_, std::uniform_int_distribution<std::uint64_t>()(random));
    std::ofstream file(draft, std::ios::binary);
    file << entry;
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
