#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

fftsmith_status edit(fftsmith_options* options, const std::invocable<Options&> auto& change) {
  return guarded([&] { change(pointee(options, "options")); });
}

std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> result;
  result.reserve(strings.size());
  for (const std::string& string : strings) result.push_back(string.c_str());
  return result;
}

}  // namespace

fftsmith_status fftsmith_options_create(fftsmith_options** options) {
  return hand_out(options, "options", [] { return new fftsmith_options{}; });
}

void fftsmith_options_destroy(fftsmith_options* options) { delete options; }

fftsmith_status fftsmith_options_set_schedule(fftsmith_options* options,
                                              fftsmith_schedule schedule) {
  return edit(options, [&](Options& it) {
    it.schedule = to_enum(schedule, "fftsmith_schedule", Schedule::lanes);
  });
}

fftsmith_status fftsmith_options_set_limit(fftsmith_options* options, fftsmith_limit limit,
                                           size_t value) {
  static constexpr std::array limits{&Options::max_scratch_bytes, &Options::split_threshold,
                                     &Options::max_local_bytes, &Options::max_group_size};
  return edit(options, [&](Options& it) {
    if (limit == FFTSMITH_MAX_CACHE_BYTES) {
      it.max_cache_bytes = value;
    } else {
      it.*choose(limit, "fftsmith_limit", limits) = value;
    }
  });
}

fftsmith_status fftsmith_options_set_caller_scratch(fftsmith_options* options,
                                                    bool caller_scratch) {
  return edit(options, [&](Options& it) { it.caller_scratch = caller_scratch; });
}

fftsmith_status fftsmith_options_set_fold_pieces(fftsmith_options* options, bool fold) {
  return edit(options, [&](Options& it) { it.fold_pieces = fold; });
}

fftsmith_status fftsmith_options_set_share_launches(fftsmith_options* options, bool share) {
  return edit(options, [&](Options& it) { it.share_launches = share; });
}

fftsmith_status fftsmith_options_set_only_direction(fftsmith_options* options,
                                                    fftsmith_direction direction) {
  return edit(options, [&](Options& it) { it.only_direction = to_direction(direction); });
}

fftsmith_status fftsmith_options_set_profile(fftsmith_options* options, const char* name) {
  return edit(options, [&](Options& it) { it.profile = &pointee(name, "name"); });
}

fftsmith_status fftsmith_options_set_effort(fftsmith_options* options, fftsmith_effort effort) {
  return edit(options, [&](Options& it) {
    it.effort = to_enum(effort, "fftsmith_effort", Effort::adaptive);
  });
}

fftsmith_status fftsmith_options_set_budget(fftsmith_options* options, double seconds) {
  return edit(options, [&](Options& it) { it.budget_seconds = seconds; });
}

fftsmith_status fftsmith_options_set_progress(fftsmith_options* options, fftsmith_progress progress,
                                              void* user_data) {
  return edit(options, [&](Options& it) {
    if (progress == nullptr) {
      it.progress = nullptr;
    } else {
      it.progress = [progress, user_data](double share) { progress(share, user_data); };
    }
  });
}

fftsmith_status fftsmith_options_set_default_tuning(fftsmith_options* options, bool used) {
  return edit(options, [&](Options& it) { it.default_tuning = used; });
}

fftsmith_status fftsmith_options_set_cache_directory(fftsmith_options* options, const char* path) {
  return edit(options, [&](Options& it) { it.cache_directory = path != nullptr ? path : ""; });
}

fftsmith_status fftsmith_profile_names(size_t* count, const char* const** names) {
  return guarded([&] {
    static const std::vector<std::string> profiles = profile_names();
    static const std::vector<const char*> list = c_strings(profiles);
    auto& result = pointee(names, "names");
    pointee(count, "count") = list.size();
    result = list.data();
  });
}
