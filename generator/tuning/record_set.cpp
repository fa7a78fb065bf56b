#include "generator/tuning/record_set.hpp"

#include <algorithm>
#include <tuple>

namespace fftsmith {
namespace {

/// The text breaks ties, so that the order of merging never matters.
bool supersedes(const Record& one, const Record& other) {
  return std::tie(one.measured, other.microseconds, one.text) >
         std::tie(other.measured, one.microseconds, other.text);
}

}  // namespace

void RecordSet::merge(const std::vector<Record>& records) {
  const std::lock_guard lock(mutex_);
  for (const Record& record : records) {
    const auto [place, is_new] = records_.try_emplace({record.key, record.device}, record);
    if (!is_new && supersedes(record, place->second)) place->second = record;
  }
}

void RecordSet::put(Record record) {
  const std::lock_guard lock(mutex_);
  Record& place = records_[{record.key, record.device}];
  place = std::move(record);
}

std::vector<Decision> RecordSet::find(const RecordKey& key, const DeviceProfile& profile) const {
  const std::lock_guard lock(mutex_);
  std::vector<const Record*> found;
  for (auto next = records_.lower_bound({key, ""});
       next != records_.end() && next->first.first == key; ++next) {
    const Record& record = next->second;
    if (record.device == profile.name ||
        (!record.architecture.empty() && record.architecture == profile.architecture)) {
      found.push_back(&record);
    }
  }
  std::ranges::sort(found, std::greater{}, [&](const Record* record) {
    return std::tuple(record->device == profile.name, record->measured, record->device);
  });
  std::vector<Decision> decisions(found.size());
  std::ranges::transform(found, decisions.begin(), &Record::decision);
  return decisions;
}

std::vector<Record> RecordSet::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<Record> records;
  records.reserve(records_.size());
  for (const auto& [place, record] : records_) records.push_back(record);
  return records;
}

std::size_t RecordSet::size() const {
  const std::lock_guard lock(mutex_);
  return records_.size();
}

struct FFTSMITH_HIDDEN Tuning::State : RecordSet {};

RecordSet& RecordSet::of(const Tuning& tuning) { return *tuning.state_; }

Tuning::Tuning() : state_(std::make_unique<State>()) {}
Tuning::~Tuning() = default;

void Tuning::merge(const Tuning& other) { state_->merge(other.state_->all()); }
void Tuning::merge_json(std::string_view text) { state_->merge(parse_records(text, "the text")); }
void Tuning::load(const std::string& path) {
  state_->merge(records_in(read_tuning_text(path, true), path));
}
void Tuning::save(const std::string& path) const { add_to_file(path, state_->all()); }
std::string Tuning::to_json() const { return print_records(state_->all()); }
std::size_t Tuning::size() const { return state_->size(); }

}  // namespace fftsmith
