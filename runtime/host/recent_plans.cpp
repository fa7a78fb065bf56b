#include "runtime/host/recent_plans.hpp"

#include <algorithm>
#include <memory>
#include <tuple>
#include <variant>

#include "generator/model/kinds.hpp"
#include "runtime/caches/recent.hpp"
#include "runtime/host/devices.hpp"
#include "runtime/host/runner.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t most_plans = 64;
constexpr std::size_t most_held_bytes = std::size_t{512} << 20;

/// Where a plan runs: as HostOptions say, in a caller's context, or on a CUDA device. A plan holds
/// its context, so no other can get that handle meanwhile.
using HostPlace = std::tuple<std::string, std::optional<std::size_t>, std::size_t>;
using Place = std::variant<HostPlace, std::pair<cl_context, cl_device_id>, int>;

/// All that a plan depends on, in a form that can be compared. The options are taken apart by
/// bindings, so that a new one cannot be forgotten.
auto key_of(const Transform& transform, Place place, const Options& options) {
  const auto& [schedule, max_scratch_bytes, caller_scratch, only_direction, profile,
               split_threshold, max_local_bytes, max_group_size, effort, budget_seconds, progress,
               tuning, default_tuning, cache_directory, max_cache_bytes, fold_pieces,
               share_launches] = options;
  return std::tuple(transform, std::move(place), schedule, max_scratch_bytes, only_direction,
                    profile, split_threshold, max_local_bytes, max_group_size, effort,
                    budget_seconds, tuning, default_tuning, cache_directory, max_cache_bytes,
                    share_launches);
}

using Key = decltype(key_of({}, {}, {}));
using SharedRunner = std::shared_ptr<host::Runner>;
using RecentPlans = Recent<std::variant<SharedRunner, host::WeighedPlan, cuda::Plan>, Key>;

RecentPlans& recent() {
  // Never destroyed: as the process exits, the driver may be gone, or other threads still at work.
  static auto& plans = *new RecentPlans(most_held_bytes, most_plans);
  return plans;
}

Options for_direction(Options options, const Transform& transform, Direction direction) {
  const auto has_own_inverse = [](Kind kind) { return inverse_of(kind) != kind; };
  if (has_own_inverse(transform.kind) || std::ranges::any_of(transform.axis_kinds, has_own_inverse))
    options.only_direction = direction;
  return options;
}

}  // namespace

void transform_bytes(const Transform& transform, Direction direction, const HostArrays& arrays,
                     const HostOptions& options) {
  // A wrong argument should not wait for a bake.
  host::checked_call(transform, host::checked_operands(transform), direction, arrays);
  HostOptions settled = options;
  auto& [device, max_device_bytes, piece_bytes, baking] = settled;
  baking = for_direction(std::move(baking), transform, direction);
  const Key key = key_of(
      transform, HostPlace(host::choice_or_default(device), max_device_bytes, piece_bytes), baking);

  const auto found = recent().find(key);
  const SharedRunner runner =
      found ? std::get<SharedRunner>(*found) : std::make_shared<host::Runner>(transform, settled);
  runner->run(direction, arrays, options.bake.progress);
  // A plan grows as it adapts, or first stages a call.
  recent().insert(key, runner, runner->held_bytes());
}

namespace detail {

Plan recent_plans::bake(Borrowed<cl_command_queue> queue, const Transform& transform,
                        Direction direction, const Options& options) {
  const driver::opencl::Queue given(queue.get());
  const Options settled = host::for_own_use(for_direction(options, transform, direction));
  const Key key = key_of(transform, std::pair(given.context(), given.device()), settled);
  const auto found = recent().find(key);
  const host::WeighedPlan plan = found
                                     ? std::get<host::WeighedPlan>(*found)
                                     : host::WeighedPlan(fftsmith::bake(queue, transform, settled));
  recent().insert(key, plan, plan.held_bytes());
  return plan.get();
}

cuda::Plan recent_plans::bake(int cuda_device, const Transform& transform, Direction direction,
                              const Options& options) {
  Options settled = host::for_own_use(for_direction(options, transform, direction));
  settled.caller_scratch = true;
  const Key key = key_of(transform, cuda_device, settled);
  if (const auto found = recent().find(key)) return std::get<cuda::Plan>(*found);
  cuda::Plan plan = cuda::bake(cuda_device, transform, settled);
  recent().insert(key, plan, plan.outline().table_bytes);
  return plan;
}

cl_context recent_plans::context_of(cl_device_id device) {
  return host::shared_device(device).context.get();
}

recent_plans::Contents recent_plans::contents() {
  const RecentPlans::Limits limits = recent().limits();
  Contents contents{.max_plans = limits.count, .max_bytes = limits.weight};
  for (const RecentPlans::Item& item : recent().items())
    contents.plans.push_back({std::get<Transform>(item.key), item.weight});
  return contents;
}

void recent_plans::set_limits(std::size_t max_plans, std::size_t max_bytes) {
  recent().set_limits({.weight = max_bytes, .count = max_plans});
}

void recent_plans::clear() { recent().clear(); }

}  // namespace detail
}  // namespace fftsmith
