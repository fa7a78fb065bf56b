// The plans behind transforms of one call.

#include <algorithm>
#include <memory>
#include <tuple>

#include "runtime/caches/recent.hpp"
#include "runtime/host/devices.hpp"
#include "runtime/host/runner.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t most_plans = 16;
constexpr std::size_t most_held_bytes = std::size_t{512} << 20;

/// All that a plan depends on, in a form that can be compared. The options are taken apart by
/// bindings, so that a new one cannot be forgotten.
auto key_of(const Transform& transform, const HostOptions& options) {
  const auto& [device, max_device_bytes, piece_bytes, bake] = options;
  const auto& [schedule, max_scratch_bytes, caller_scratch, only_direction, profile,
               split_threshold, max_local_bytes, max_group_size, effort, budget_seconds, progress,
               tuning, default_tuning, cache_directory, max_cache_bytes, fold_pieces,
               share_launches] = bake;
  return std::tuple(transform, host::choice_or_default(device), max_device_bytes, piece_bytes,
                    schedule, max_scratch_bytes, only_direction, profile, split_threshold,
                    max_local_bytes, max_group_size, effort, budget_seconds, tuning, default_tuning,
                    cache_directory, max_cache_bytes, share_launches);
}

using Key = decltype(key_of({}, {}));
using RecentPlans = Recent<std::shared_ptr<host::Runner>, Key>;

RecentPlans& recent_plans() {
  // Never destroyed: as the process exits, the driver may be gone, or other threads still at work.
  static auto& plans = *new RecentPlans(most_held_bytes);
  return plans;
}

bool has_kernels_for_each_direction(Kind kind) {
  return kind == Kind::dct2 || kind == Kind::dct3 || kind == Kind::dst2 || kind == Kind::dst3;
}

}  // namespace

void transform_bytes(const Transform& transform, Direction direction, const HostArrays& arrays,
                     const HostOptions& options) {
  // A wrong argument should not wait for a bake.
  host::checked_call(transform, host::checked_operands(transform), direction, arrays);
  HostOptions settled = options;
  if (has_kernels_for_each_direction(transform.kind)) settled.bake.only_direction = direction;
  const Key key = key_of(transform, settled);

  std::shared_ptr<host::Runner> runner = recent_plans().find(key).value_or(nullptr);
  if (!runner) {
    runner = std::make_shared<host::Runner>(transform, settled);
    const std::size_t weight = std::max(runner->held_bytes(), most_held_bytes / most_plans);
    if (weight <= most_held_bytes) recent_plans().insert(key, runner, weight);
  }
  runner->run(direction, arrays);
}

}  // namespace fftsmith
