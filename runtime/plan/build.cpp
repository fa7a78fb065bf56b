#include "runtime/plan/build.hpp"

#include <algorithm>
#include <string_view>

#include "fftsmith/error.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {
namespace {

/// With more scratch, an event is a small part of a transform's time, and not worth a second copy.
constexpr std::size_t small_scratch_bytes = std::size_t{64} << 20;
constexpr std::size_t most_counter_sets = 64;

bool uses_more_local_than(const Program& program, Int bytes) {
  return std::ranges::any_of(program.lists, [&](const LaunchList& list) {
    return std::ranges::any_of(list.outline.steps, [&](const StepOutline& step) {
      return step.local_bytes > as_size(bytes);
    });
  });
}

void allocate(Plan::State& state, const Options& options, const DiskCache& disk,
              TableContents begun) {
  if (const std::size_t bytes = state.outline().scratch_bytes;
      bytes > 0 && !options.caller_scratch) {
    const bool has_room =
        bytes <= small_scratch_bytes && 2 * bytes <= as_size(scratch_cap_of(options));
    state.scratch = state.device->new_pool(bytes, has_room ? 2 : 1, false);
  }
  bind_tables(state, state.tables, disk, std::move(begun));
}

}  // namespace

bool compile_kernels(Plan::State& state, DeviceProfile& profile, const DiskCache& disk) {
  std::map<std::string_view, std::shared_future<driver::Program>> programs;
  for (const LaunchList& list : state.program.lists) {
    for (const Launch& launch : list.launches) {
      if (programs.contains(launch.code.text)) continue;
      programs[launch.code.text] = std::async(
          build_policy(*state.device), [&] { return state.cache->program(launch.code, disk); });
    }
  }

  Int group_size = profile.max_group_size;
  Int local_bytes = profile.local_bytes;
  const Int local_limit = std::max(local_bytes, state.device->identity.local_bytes);
  state.kernels.clear();
  for (const LaunchList& list : state.program.lists) {
    auto& kernels = state.kernels.emplace_back();
    for (const Launch& launch : list.launches) {
      const driver::Kernel& kernel = *kernels.emplace_back(
          state.device->new_kernel(programs[launch.code.text].get(), launch.code.name));
      if (as_size(kernel.max_group_size) < launch.outline.group_size)
        group_size = std::min(group_size, kernel.max_group_size);
      if (const Int excess = kernel.local_bytes - local_limit; excess > 0)
        local_bytes = std::min(local_bytes, static_cast<Int>(launch.outline.local_bytes) - excess);
    }
  }
  if (state.program.shares_launches)
    state.counters = state.device->new_pool(SharedLaunch::counter_bytes, most_counter_sets, true);
  const bool fits = group_size == profile.max_group_size && local_bytes == profile.local_bytes;
  profile.max_group_size = group_size;
  profile.local_bytes = local_bytes;
  return fits;
}

void build(Plan::State& state, DeviceProfile& profile, const Options& options,
           const DiskCache& disk, bool is_to_run, const Generator& generator) {
  TableContents begun;
  for (bool fits = false; !fits;) {
    // Its threads read the program that is about to be replaced.
    begun.clear();
    state.program = generator(state.transform, profile, options);
    if (is_to_run) begun = begin_large_tables(state.program, disk);
    try {
      fits = compile_kernels(state, profile, disk);
    } catch (const Error&) {
      // Local memory beyond the reported size is no right of ours.
      if (!uses_more_local_than(state.program, state.device->identity.local_bytes)) throw;
      profile.local_bytes = state.device->identity.local_bytes;
    }
  }
  state.profile = profile;
  if (is_to_run) allocate(state, options, disk, std::move(begun));
}

bool build_like(Plan::State& state, const Plan::State& sibling, const Options& options,
                const DiskCache& disk) {
  std::optional<Program> program = for_other_batch(
      sibling.program, state.transform, validate(state.transform), sibling.profile, options);
  if (!program) return false;
  state.program = std::move(*program);
  state.profile = sibling.profile;
  compile_kernels(state, state.profile, disk);
  state.tables = sibling.tables;
  allocate(state, options, disk, {});
  return true;
}

}  // namespace fftsmith
