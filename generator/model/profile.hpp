#pragma once

#include <map>
#include <string>
#include <string_view>

#include "fftsmith/options.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

constexpr Int kibibyte = 1024;

/// A device as plain data. The defaults are a modest GPU.
struct DeviceProfile {
  std::string name{};
  /// Devices of one architecture share tuning records. Empty if it is not known.
  std::string architecture{};
  /// Schedulers of this family compete for each kernel; if it is `automatic`, all do.
  Schedule schedule = Schedule::cooperative;
  bool has_double = true;

  // Limits.
  Int max_group_size = 256;
  /// Work-items along one dimension of a launch. ROCm and 32-bit devices count them in 32 bits.
  Int max_launch_items = (Int{1} << 32) - 1;
  Int local_bytes = 32 * kibibyte;
  Int max_buffer_bytes = Int{1} << 40;
  /// The longest length that one kernel may transform, whatever local memory would allow.
  Int max_kernel_length = Int{1} << 40;

  // What the cost model knows of a compute unit.
  Int compute_units = 32;
  /// Work-items that run in lockstep.
  Int warp_size = 32;
  /// The width of a vector register.
  Int vector_bytes = 32;
  /// A GPU whose local memory is only global memory, as Mali's is: a copy through it gains nothing.
  bool local_is_global = false;
  Int unit_local_bytes = 64 * kibibyte;
  /// The last this much of a unit's local memory is taken from its cache, which slows its loads.
  Int local_bytes_from_cache = 0;
  /// What the driver keeps of it for each group.
  Int group_overhead_bytes = 0;
  Int unit_items = 2048;
  /// 32-bit registers.
  Int unit_registers = 65536;
  Int item_registers = 128;
  /// The compiler can be held to a number of registers.
  bool limits_registers = false;
  /// Single-precision operations, and bytes of global memory, in each cycle.
  double operations_per_cycle = 64;
  double bytes_per_cycle = 8;
  /// How many times longer an operation takes in double precision.
  double double_slowdown = 8;
  /// What a launch costs, however little it does.
  double launch_cycles = 4000;
  /// What the host takes to enqueue one, where it does so while the device works.
  double enqueue_cycles = 0;
  /// The cache that all units have in common; 0 if it is not known.
  Int cache_bytes = 0;
  /// Steps may form a SharedLaunch. OpenCL does not promise that work-groups can wait for each
  /// other.
  bool shares_launches = false;
  /// What a byte that such steps pass through the cache costs, over one of global memory.
  double cache_dearness = 0.5;
  /// From the end of one step's group to the start of a group that waited for it.
  double handover_cycles = 1500;
  /// The most work-groups that can reach each other's local memory, as a cluster.
  Int max_cluster_size = 1;
  /// How many times longer a kernel takes in clusters of 8 than its groups would alone. The excess
  /// goes with the square of the size.
  double cluster_slowdown = 1.16;
  /// The coefficients of the schedulers' cost models, by name. Those left out have usual values.
  std::map<std::string, double> costs{};

  bool operator==(const DeviceProfile&) const = default;
  /// An input and an output of this size stay in the cache from one launch to the next.
  [[nodiscard]] bool caches(Int bytes) const { return 5 * bytes <= 2 * cache_bytes; }
};

/// "auto", "cooperative" or "lanes", as in stored files.
const char* name_of(Schedule schedule);

/// The format of docs/profiles.md. `source` is the text's name in an error.
DeviceProfile parse_profile(std::string_view text, const std::string& source);
std::string print_profile(const DeviceProfile& profile);

/// One of profile_names(), or the one in a file whose name ends in ".json".
DeviceProfile named_profile(const std::string& name);

/// The profile to plan with: `device`, or within its limits the profile that the options name or
/// that FFTSMITH_PROFILE has for it, with the options' schedule and lowered limits.
DeviceProfile apply_options(const DeviceProfile& device, const Options& options);

}  // namespace fftsmith
