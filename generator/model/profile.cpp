#include "generator/model/profile.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "built_in_profiles.hpp"
#include "fftsmith/outline.hpp"
#include "generator/model/fail.hpp"
#include "os/process.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t max_profile_bytes = 1 << 20;

DeviceProfile read_profile(const std::string& path) {
  const std::string source = fmt::format("the profile {:?}", path);
  std::ifstream file(path, std::ios::binary);
  std::string text(max_profile_bytes, ' ');
  file.read(text.data(), std::ssize(text));
  if (!file.eof()) {
    fail(ErrorCode::invalid_argument, "cannot read {}: {}", source,
         file ? "it is too long" : std::generic_category().message(errno));
  }
  return parse_profile(text, source);
}

/// A profile that is named in the environment serves only the device that it was fitted on.
DeviceProfile default_profile(const DeviceProfile& device) {
  const std::string path = os::variable("FFTSMITH_PROFILE");
  if (path.empty()) return device;
  const DeviceProfile fitted = read_profile(path);
  return fitted.name == device.name ? fitted : device;
}

void lower(Int& limit, const std::optional<std::size_t>& option, const char* name, Int least) {
  if (!option || *option >= as_size(limit)) return;
  if (*option < as_size(least)) {
    fail(ErrorCode::invalid_argument, "{} is {}; it must be at least {}", name, *option, least);
  }
  limit = static_cast<Int>(*option);
}

}  // namespace

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : built_in_profiles) names.emplace_back(name);
  return names;
}

DeviceProfile named_profile(const std::string& name) {
  if (name.ends_with(".json")) return read_profile(name);
  for (const auto& [known, text] : built_in_profiles) {
    if (known == name) return parse_profile(text, name);
  }
  fail(ErrorCode::invalid_argument, "{}; choose one of {}, or a .json file",
       name.empty() ? "with no device, the options must name a profile"
                    : fmt::format("there is no device profile \"{}\"", name),
       fmt::join(profile_names(), ", "));
}

DeviceProfile apply_options(const DeviceProfile& device, const Options& options) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  check_enumerator(options.schedule, Schedule::lanes, invalid, "Schedule");
  check_enumerator(options.effort, Effort::adaptive, invalid, "Effort");
  if (options.only_direction)
    check_enumerator(*options.only_direction, Direction::inverse, invalid, "Direction");
  DeviceProfile profile =
      options.profile.empty() ? default_profile(device) : named_profile(options.profile);
  profile.has_double = profile.has_double && device.has_double;
  profile.max_group_size = std::min(profile.max_group_size, device.max_group_size);
  profile.local_bytes = std::min(profile.local_bytes, device.local_bytes);
  profile.max_buffer_bytes = std::min(profile.max_buffer_bytes, device.max_buffer_bytes);
  profile.max_cluster_size = std::min(profile.max_cluster_size, device.max_cluster_size);
  profile.shares_launches =
      profile.shares_launches && device.shares_launches && options.share_launches;
  if (options.schedule != Schedule::automatic) profile.schedule = options.schedule;
  lower(profile.max_kernel_length, options.split_threshold, "the split threshold", 2);
  lower(profile.local_bytes, options.max_local_bytes, "the local memory limit", 1);
  lower(profile.max_group_size, options.max_group_size, "the work-group limit", 1);
  // Compilers for CPUs get barriers in branches wrong, and a shared launch has them there.
  if (device.schedule == Schedule::lanes && profile.schedule != Schedule::lanes &&
      profile.max_group_size > 1)
    profile.shares_launches = false;
  return profile;
}

}  // namespace fftsmith
