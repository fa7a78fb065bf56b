// The plans behind transforms of one call.

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/caches/recent.hpp"
#include "runtime/host/devices.hpp"
#include "runtime/host/runner.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t most_plans = 16;
constexpr std::size_t most_held_bytes = std::size_t{512} << 20;

/// Text that is the same for requests that one plan serves. Structures are taken apart by
/// bindings, so that a new field cannot be forgotten.
class Key {
 public:
  Key(const Transform& transform, const HostOptions& options) {
    // Callbacks have been refused, and the input is never overwritten.
    const auto& [shape, axes, batch, kind, precision, placement, norm, forward_scale, inverse_scale,
                 input, output, may_overwrite_input, load, store, filter] = transform;
    add_all(shape, axes.of_rank(shape.size()), batch, kind, precision, placement, norm,
            forward_scale, inverse_scale, input, output, filter);
    const auto& [device, max_device_bytes, piece_bytes, bake] = options;
    add_all(host::choice_or_default(device), max_device_bytes, piece_bytes, bake);
  }

  std::string text;

 private:
  void add_all(const auto&... values) { (add(values), ...); }

  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      add(static_cast<int>(value));
    } else {
      text += fmt::format("{},", value);
    }
  }
  void add(const std::string& value) { text += fmt::format("{:?},", value); }
  template <class Value>
  void add(const std::vector<Value>& values) {
    text += fmt::format("[{}]", fmt::join(values, ","));
  }
  template <class Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  void add(const Layout& layout) {
    const auto& [strides, batch_stride, planar, shape, type, scale, bias] = layout;
    add_all(strides, batch_stride, planar, shape, type, scale, bias);
  }
  void add(const Filter& filter) {
    const auto& [shape, mode, correlate, layout] = filter;
    add_all(shape, mode, correlate, layout);
  }
  void add(const Options& options) {
    const auto& [schedule, max_scratch_bytes, caller_scratch, only_direction, profile,
                 split_threshold, max_local_bytes, max_group_size, effort, budget_seconds, progress,
                 tuning, default_tuning, cache_directory, max_cache_bytes, fold_pieces] = options;
    add_all(schedule, max_scratch_bytes, only_direction, profile, split_threshold, max_local_bytes,
            max_group_size, effort, budget_seconds, fmt::ptr(tuning.get()), default_tuning,
            cache_directory, max_cache_bytes);
  }
};

Recent<std::shared_ptr<host::Runner>>& recent_plans() {
  // Never destroyed: as the process exits, the driver may be gone, or other threads still at work.
  static auto& plans = *new Recent<std::shared_ptr<host::Runner>>(most_held_bytes);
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
  const std::string key = Key(transform, settled).text;

  std::shared_ptr<host::Runner> runner = recent_plans().find(key).value_or(nullptr);
  if (!runner) {
    runner = std::make_shared<host::Runner>(transform, settled);
    const std::size_t weight = std::max(runner->held_bytes(), most_held_bytes / most_plans);
    if (weight <= most_held_bytes) recent_plans().insert(key, runner, weight);
  }
  runner->run(direction, arrays);
}

}  // namespace fftsmith
