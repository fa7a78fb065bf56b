#include "generator/model/profile.hpp"

#include <algorithm>

#include "fftsmith/outline.hpp"
#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

DeviceProfile cpu(const std::string& name, const std::string& architecture, Int local_bytes,
                  Int max_launch_items = DeviceProfile().max_launch_items) {
  return {.name = name,
          .architecture = architecture,
          .schedule = Schedule::lanes,
          .max_group_size = 4096,
          .max_launch_items = max_launch_items,
          .local_bytes = local_bytes,
          .compute_units = 2,
          .unit_local_bytes = local_bytes,
          .operations_per_cycle = 16,
          .bytes_per_cycle = 3,
          .double_slowdown = 2};
}

std::vector<DeviceProfile> built_in_profiles() {
  return {
      // NVIDIA's driver reports 48 KiB of local memory but grants what the hardware has.
      {.name = "hopper",
       .architecture = "hopper",
       .max_group_size = 1024,
       .local_bytes = 226 * kibibyte,
       .compute_units = 132,
       .unit_local_bytes = 228 * kibibyte,
       .local_bytes_from_cache = 64 * kibibyte,
       .group_overhead_bytes = kibibyte,
       .item_registers = 255,
       .limits_registers = true,
       .operations_per_cycle = 128,
       .bytes_per_cycle = 19,
       .double_slowdown = 1.8},
      {.name = "gpu"},
      {.name = "amd", .local_bytes = 64 * kibibyte, .warp_size = 64, .item_registers = 256},
      {.name = "intel", .has_double = false, .local_bytes = 64 * kibibyte, .warp_size = 16},
      {.name = "apple", .has_double = false, .compute_units = 8},
      {.name = "mali",
       .has_double = false,
       .compute_units = 8,
       .warp_size = 16,
       .local_is_global = true,
       .item_registers = 64},
      cpu("cpu", "avx2", 512 * kibibyte),
      // So small that short lengths take the paths of long ones.
      {.name = "tiny-gpu",
       .max_group_size = 16,
       .max_launch_items = 1024,
       .local_bytes = kibibyte,
       .max_kernel_length = 32,
       .warp_size = 4,
       .unit_local_bytes = 4 * kibibyte},
      cpu("tiny-cpu", "", 3 * kibibyte, 64),
  };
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
  for (const DeviceProfile& profile : built_in_profiles()) names.push_back(profile.name);
  return names;
}

DeviceProfile named_profile(const std::string& name) {
  for (const DeviceProfile& profile : built_in_profiles()) {
    if (profile.name == name) return profile;
  }
  fail(ErrorCode::invalid_argument, "{}; choose one of {}",
       name.empty() ? "with no device, the options must name a profile"
                    : fmt::format("there is no device profile \"{}\"", name),
       fmt::join(profile_names(), ", "));
}

DeviceProfile apply_options(const DeviceProfile& device, const Options& options) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  check_enumerator(options.schedule, Schedule::lanes, invalid, "Schedule");
  check_enumerator(options.effort, Effort::measure, invalid, "Effort");
  if (options.only_direction)
    check_enumerator(*options.only_direction, Direction::inverse, invalid, "Direction");
  DeviceProfile profile = options.profile.empty() ? device : named_profile(options.profile);
  profile.has_double = profile.has_double && device.has_double;
  profile.max_group_size = std::min(profile.max_group_size, device.max_group_size);
  profile.local_bytes = std::min(profile.local_bytes, device.local_bytes);
  profile.max_buffer_bytes = std::min(profile.max_buffer_bytes, device.max_buffer_bytes);
  if (options.schedule != Schedule::automatic) profile.schedule = options.schedule;
  lower(profile.max_kernel_length, options.split_threshold, "the split threshold", 2);
  lower(profile.local_bytes, options.max_local_bytes, "the local memory limit", 1);
  lower(profile.max_group_size, options.max_group_size, "the work-group limit", 1);
  return profile;
}

}  // namespace fftsmith
