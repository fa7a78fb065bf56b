#include <filesystem>
#include <memory>

#include "built_in_tuning.hpp"
#include "generator/tuning/record_set.hpp"
#include "os/process.hpp"

namespace fftsmith {
namespace {

using SharedSet = std::shared_ptr<const RecordSet>;

/// Parsed again only once its text has changed, which a file's time is too coarse to tell.
SharedSet file_records(const std::string& path) {
  static std::mutex mutex;
  static std::string last_path;
  static std::string last_text;
  static SharedSet last;
  const std::lock_guard lock(mutex);
  // A pipe can be read only once.
  if (std::error_code ignored; path == last_path && std::filesystem::is_fifo(path, ignored))
    return last;
  std::string text = read_tuning_text(path, false);
  if (!last || text != last_text) last = std::make_shared<RecordSet>(records_in(text, path));
  last_text = std::move(text);
  last_path = path;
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

  if (const std::string path = os::variable("FFTSMITH_TUNING"); !path.empty())
    add(file_records(path));
  return sources;
}

Source built_in_source(const Options& options, const DeviceProfile& profile) {
  const std::string_view text = built_in_text(profile.architecture);
  if (!options.default_tuning || text.empty()) return nullptr;
  return [text, &profile](const RecordKey& key) {
    return RecordSet(records_about(key, text)).find(key, profile);
  };
}

}  // namespace fftsmith
