#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "fftsmith/tuning.hpp"
#include "generator/tuning/record.hpp"

namespace fftsmith {

/// At most one record for each key and device. Any thread may use it.
class RecordSet {
 public:
  RecordSet() = default;
  explicit RecordSet(const std::vector<Record>& records) { merge(records); }

  /// Of two records the later stays, or at one time the faster.
  void merge(const std::vector<Record>& records);
  /// Takes the place of any other, whatever clock that was measured by.
  void put(Record record);

  /// The device's decision, then those of others of its architecture, the latest first.
  [[nodiscard]] std::vector<Decision> find(const RecordKey& key,
                                           const DeviceProfile& profile) const;
  [[nodiscard]] std::vector<Record> all() const;
  [[nodiscard]] std::size_t size() const;

  static RecordSet& of(const Tuning& tuning);

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<RecordKey, std::string>, Record> records_;
};

/// A file that is missing has no text, unless it `must_exist`. Throws ErrorCode::invalid_tuning.
std::string read_tuning_text(const std::string& path, bool must_exist);
/// The records in a file's text, of which an empty one has none. Throws the same.
std::vector<Record> records_in(const std::string& text, const std::string& path);

/// Merges records into a file, which others may read or add to meanwhile.
void add_to_file(const std::string& path, const std::vector<Record>& records);

/// What some records decide for a key on one device, the most trusted first.
using Source = std::function<std::vector<Decision>(const RecordKey&)>;

/// The user's sources that have records, the most trusted first: the options' own, and the file
/// that FFTSMITH_TUNING names. They refer to `profile`.
std::vector<Source> users_sources(const Options& options, const DeviceProfile& profile);
/// The set built in for the architecture; null if there is none, or the options decline it.
Source built_in_source(const Options& options, const DeviceProfile& profile);

/// The text of an architecture's built-in records; empty if it has none.
std::string_view built_in_text(std::string_view architecture);

}  // namespace fftsmith
