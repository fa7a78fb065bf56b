#include <cstring>
#include <memory>

#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

/// Options share the records, so that either may be destroyed first.
struct fftsmith_tuning {
  std::shared_ptr<Tuning> records = std::make_shared<Tuning>();
};

namespace {

Tuning& records(const fftsmith_tuning* tuning, const char* name = "tuning") {
  return *pointee(tuning, name).records;
}

void give(const char*& result, const std::string& text) {
  result = std::strcpy(new char[text.size() + 1], text.c_str());
}

}  // namespace

fftsmith_status fftsmith_tuning_create(fftsmith_tuning** tuning) {
  return hand_out(tuning, "tuning", [] { return new fftsmith_tuning{}; });
}

void fftsmith_tuning_destroy(fftsmith_tuning* tuning) { delete tuning; }

fftsmith_status fftsmith_tuning_merge(fftsmith_tuning* tuning, const fftsmith_tuning* other) {
  return guarded([&] { records(tuning).merge(records(other, "other")); });
}

fftsmith_status fftsmith_tuning_merge_json(fftsmith_tuning* tuning, const char* text) {
  return guarded([&] { records(tuning).merge_json(&pointee(text, "text")); });
}

fftsmith_status fftsmith_tuning_load(fftsmith_tuning* tuning, const char* path) {
  return guarded([&] { records(tuning).load(&pointee(path, "path")); });
}

fftsmith_status fftsmith_tuning_save(const fftsmith_tuning* tuning, const char* path) {
  return guarded([&] { records(tuning).save(&pointee(path, "path")); });
}

fftsmith_status fftsmith_tuning_size(const fftsmith_tuning* tuning, size_t* count) {
  return guarded([&] { pointee(count, "count") = records(tuning).size(); });
}

fftsmith_status fftsmith_tuning_to_json(const fftsmith_tuning* tuning, const char** text) {
  return guarded([&] { give(pointee(text, "text"), records(tuning).to_json()); });
}

fftsmith_status fftsmith_fit_profile(const char* log, const char** profile) {
  return guarded(
      [&] { give(pointee(profile, "profile"), fftsmith::fit_profile(&pointee(log, "log"))); });
}

void fftsmith_text_destroy(const char* text) { delete[] text; }

fftsmith_status fftsmith_options_set_tuning(fftsmith_options* options, fftsmith_tuning* tuning) {
  return guarded(
      [&] { pointee(options, "options").tuning = tuning != nullptr ? tuning->records : nullptr; });
}
