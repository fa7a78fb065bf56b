#include <sys/stat.h>

#include <cstdlib>
#include <tuple>

#include "built_in_tuning.hpp"
#include "generator/tuning/record_set.hpp"

namespace fftsmith {
namespace {

using Source = std::shared_ptr<const RecordSet>;

/// Read again only once it has changed.
Source file_records(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return std::make_shared<RecordSet>(read_records(path, false));
  const std::tuple version(path, file.st_ino, file.st_size, file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec);

  static std::mutex mutex;
  static std::remove_const_t<decltype(version)> last_version;
  static Source last;
  const std::lock_guard lock(mutex);
  if (version != last_version) {
    last = std::make_shared<RecordSet>(read_records(path, false));
    last_version = version;
  }
  return last;
}

Source built_in_records(const std::string& architecture) {
  static std::mutex mutex;
  static std::map<std::string, Source> parsed;
  const std::lock_guard lock(mutex);
  Source& source = parsed[architecture];
  for (const auto& [name, text] : built_in_tuning) {
    if (!source && name == architecture)
      source = std::make_shared<RecordSet>(parse_records(text, "the built-in set"));
  }
  return source;
}

}  // namespace

std::vector<Source> sources_of(const Options& options, const DeviceProfile& profile) {
  std::vector<Source> sources;
  if (options.tuning) sources.emplace_back(options.tuning, &RecordSet::of(*options.tuning));
  if (options.default_tuning) {
    const char* const path = std::getenv("FFTSMITH_TUNING");
    if (path != nullptr && *path != '\0') sources.push_back(file_records(path));
    sources.push_back(built_in_records(profile.architecture));
  }
  std::erase_if(sources, [](const Source& source) { return !source || source->size() == 0; });
  return sources;
}

}  // namespace fftsmith
