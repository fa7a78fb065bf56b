
#include <sys/stat.h>

#include <cstdlib>
#include <memory>
#include <tuple>

#include "built_in_tuning.hpp"
#include "generator/tuning/record_set.hpp"

namespace fftsmith {
namespace {

using SharedSet = std::shared_ptr<const RecordSet>;

/// Read again only once it has changed.
SharedSet file_records(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return std::make_shared<RecordSet>(read_records(path, false));
  const std::tuple version(path, file.st_ino, file.st_size, file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec);

  static std::mutex mutex;
  static std::remove_const_t<decltype(version)> last_version;
  static SharedSet last;
  const std::lock_guard lock(mutex);
  if (version != last_version) {
    last = std::make_shared<RecordSet>(read_records(path, false));
    last_version = version;
  }
  return last;
}

}  // namespace

std::string_view built_in_text(std::string_view architecture) {
  for (const auto& [name, text] : built_in_tuning) {
    if (name == architecture) return text;
  }
  return {};
}

std::vector<Source> users_sources(const Options& options, const DeviceProfile& profile) {
  std::vector<Source> sources;
  const auto add = [&](const SharedSet& set) {
    if (set->size() > 0)
      sources.emplace_back(
          [set, &profile](const RecordKey& key) { return set->find(key, profile); });
  };
  if (options.tuning) add({options.tuning, &RecordSet::of(*options.tuning)});
  if (!options.default_tuning) return sources;

  const char* const path = std::getenv("FFTSMITH_TUNING");
  if (path != nullptr && *path != '\0') add(file_records(path));
  return sources;
}

std::vector<Source> sources_of(const Options& options, const DeviceProfile& profile) {
  std::vector<Source> sources = users_sources(options, profile);
  const std::string_view text = built_in_text(profile.architecture);
  if (options.default_tuning && !text.empty()) {
    sources.emplace_back([text, &profile](const RecordKey& key) {
      return RecordSet(records_about(key, text)).find(key, profile);
    });
  }
  return sources;
}

}  // namespace fftsmith
