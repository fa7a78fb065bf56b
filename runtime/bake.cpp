#include "runtime/bake.hpp"

#include <algorithm>
#include <functional>
#include <future>
#include <map>
#include <string_view>

#include "generator/model/fail.hpp"
#include "runtime/bake/known_answers.hpp"
#include "runtime/device.hpp"
#include "runtime/plan_state.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/tables.hpp"
#include "runtime/tuner/tuner.hpp"

namespace fftsmith {
namespace {

using Kernels = std::vector<std::vector<OwnedKernel>>;

/// Compiling is most of a bake, so each kernel gets a thread where the driver allows.
Kernels compile_all(const Plan::State& state, const Build& build) {
  const auto policy =
      traits_of(state.device.get()).builds_in_parallel ? std::launch::async : std::launch::deferred;
  std::map<std::string_view, std::shared_future<Compiled>> programs;
  for (const LaunchList& list : state.program.lists) {
    for (const Launch& launch : list.launches) {
      if (programs.contains(launch.code.text)) continue;
      programs[launch.code.text] = std::async(policy, build, std::cref(launch.code));
    }
  }
  Kernels kernels;
  for (const LaunchList& list : state.program.lists) {
    kernels.emplace_back();
    for (const Launch& launch : list.launches)
      kernels.back().push_back(programs[launch.code.text].get().new_kernel());
  }
  return kernels;
}

/// Lowers the profile's limits to what the compiled kernels allow, and says whether it had to.
bool lower_to_compiled_limits(const Plan::State& state, DeviceProfile& profile) {
  const auto before = std::pair(profile.max_group_size, profile.local_bytes);
  const Int local_limit = std::max(profile.local_bytes, reported_local_bytes(state.device.get()));
  for (std::size_t list = 0; list < state.kernels.size(); ++list) {
    for (std::size_t step = 0; step < state.kernels[list].size(); ++step) {
      const StepOutline& planned = state.program.lists[list].launches[step].outline;
      cl_kernel kernel = state.kernels[list][step].get();
      const Int items = kernel_group_limit(kernel, state.device.get());
      if (as_size(items) < planned.group_size)
        profile.max_group_size = std::min(profile.max_group_size, items);
      const Int excess = kernel_local_bytes(kernel, state.device.get()) - local_limit;
      if (excess > 0)
        profile.local_bytes =
            std::min(profile.local_bytes, static_cast<Int>(planned.local_bytes) - excess);
    }
  }
  return before != std::pair(profile.max_group_size, profile.local_bytes);
}

bool uses_more_local_than(const Program& program, Int bytes) {
  return std::ranges::any_of(program.lists, [&](const LaunchList& list) {
    return std::ranges::any_of(list.outline.steps, [&](const StepOutline& step) {
      return step.local_bytes > as_size(bytes);
    });
  });
}

/// Plans and compiles until the driver accepts the kernels as they were planned, lowering the
/// profile's limits if it must. If they are to run, their tables are filled meanwhile.
TableContents build_kernels(Plan::State& state, DeviceProfile& profile, const Options& options,
                            const DiskCache& disk, bool are_to_run) {
  const Int reported = reported_local_bytes(state.device.get());
  state.cache = ProgramCache::of(state.context.get(), state.device.get());
  const Build build = [&](const KernelCode& code) { return state.cache->program(code, disk); };
  while (true) {
    state.program = generate(state.transform, profile, options);
    TableContents tables = are_to_run ? begin_tables(state.program, disk) : TableContents();
    try {
      state.kernels = compile_all(state, build);
    } catch (const Error&) {
      // Local memory beyond the reported size is no right of ours.
      if (!uses_more_local_than(state.program, reported)) throw;
      profile.local_bytes = reported;
      continue;
    }
    if (!lower_to_compiled_limits(state, profile)) return tables;
  }
}

std::shared_ptr<Plan::State> new_state(cl_context context, cl_device_id device,
                                       const Transform& transform) {
  if (context == nullptr) fail(ErrorCode::invalid_argument, "the context is null");
  auto state = std::make_shared<Plan::State>();
  check(clRetainContext(context), "retain the context");
  state->context.reset(context);
  check(clRetainDevice(device), "retain the device");
  state->device.reset(device);
  state->transform = transform;
  return state;
}

void allocate(Plan::State& state, TableContents tables, bool caller_scratch) {
  const std::size_t scratch_bytes = state.program.lists.front().outline.scratch_bytes;
  if (scratch_bytes > 0 && !caller_scratch) {
    state.scratch = create<OwnedMemory>("allocate scratch", clCreateBuffer, state.context.get(),
                                        cl_mem_flags{CL_MEM_READ_WRITE}, scratch_bytes, nullptr);
  }
  bind_tables(state, [&](const Table& table) {
    OwnedMemory& memory = state.tables[table.key];
    if (!memory) memory = upload_table(state.context.get(), tables.at(table.key).get());
    return memory.get();
  });
}

}  // namespace

OwnedMemory upload_table(cl_context context, std::vector<std::byte> bytes) {
  return create<OwnedMemory>("allocate a table", clCreateBuffer, context,
                             cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR}, bytes.size(),
                             bytes.data());
}

void bind_tables(Plan::State& state, const std::function<cl_mem(const Table&)>& memory_of) {
  for (std::size_t list = 0; list < state.kernels.size(); ++list) {
    for (std::size_t step = 0; step < state.kernels[list].size(); ++step) {
      const std::vector<Argument>& arguments = state.program.lists[list].launches[step].arguments;
      for (cl_uint index = 0; index < arguments.size(); ++index) {
        const auto* table = std::get_if<Table>(&arguments[index]);
        if (table == nullptr) continue;
        cl_mem memory = memory_of(*table);
        check(clSetKernelArg(state.kernels[list][step].get(), index, sizeof(cl_mem), &memory),
              "set a table");
      }
    }
  }
}

Plan bake(Borrowed<cl_context> context, Borrowed<cl_device_id> device, const Transform& transform,
          const Options& options) {
  DeviceProfile profile = apply_options(profile_of(device.get()), options);
  auto state = new_state(context.get(), device.get(), transform);
  state->folds_pieces = options.fold_pieces;
  profile.schedule =
      sound_schedule(context.get(), device.get(), transform, profile.schedule, options);
  const DiskCache disk(options);
  Options planning = options;
  if (options.effort == Effort::measure) {
    check_budget(options);
    // This finds the limits to search within, and any fault in a callback, before time is spent.
    build_kernels(*state, profile, options, disk, false);
    planning = tuned(*state, profile, options);
  }
  allocate(*state, build_kernels(*state, profile, planning, disk, true), options.caller_scratch);
  return Plan(std::move(state));
}

std::shared_ptr<Plan::State> build_plan(cl_context context, cl_device_id device,
                                        const Transform& transform, DeviceProfile profile,
                                        const Options& options) {
  auto state = new_state(context, device, transform);
  const DiskCache none;
  allocate(*state, build_kernels(*state, profile, options, none, true), false);
  return state;
}

std::shared_ptr<Plan::State> compile_trial(cl_context context, cl_device_id device,
                                           const Transform& transform, Program program,
                                           DeviceProfile profile, const Build& build) {
  auto state = new_state(context, device, transform);
  state->program = std::move(program);
  state->kernels = compile_all(*state, build);
  if (lower_to_compiled_limits(*state, profile))
    fail(ErrorCode::does_not_fit, "the compiled kernels allow less than was planned");
  return state;
}

Plan bake(Borrowed<cl_command_queue> queue, const Transform& transform, const Options& options) {
  if (queue.get() == nullptr) fail(ErrorCode::invalid_argument, "the queue is null");
  return bake(queue_info<cl_context>(queue.get(), CL_QUEUE_CONTEXT),
              queue_info<cl_device_id>(queue.get(), CL_QUEUE_DEVICE), transform, options);
}

Outline outline(Borrowed<cl_device_id> device, const Transform& transform, const Options& options) {
  return outline_of(generate(transform, apply_options(profile_of(device.get()), options), options),
                    options);
}

}  // namespace fftsmith
