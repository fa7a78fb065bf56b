#pragma once

#include <future>

#include "runtime/plan/state.hpp"

namespace fftsmith {

using Generator = std::function<Program(const Transform&, const DeviceProfile&, const Options&)>;

/// Plans and compiles until the driver accepts the kernels as they were planned, lowering the
/// profile's limits if it must. If the plan is to run, it then gets its scratch and tables.
void build(Plan::State& state, DeviceProfile& profile, const Options& options,
           const DiskCache& disk = {}, bool is_to_run = true,
           const Generator& generator = generate);

/// The same with the launches and tables of a plan that differs only in its batch, and not in its
/// class. Returns false if the batch calls for other launches.
bool build_like(Plan::State& state, const Plan::State& sibling, const Options& options,
                const DiskCache& disk);

/// Makes the kernels of the plan's program, and any counters. If they allow less than was planned,
/// it lowers the profile's limits to that and returns false.
bool compile_kernels(Plan::State& state, DeviceProfile& profile, const DiskCache& disk = {});

/// Compiling is most of a bake, so builds get a thread each where the driver allows.
inline std::launch build_policy(const driver::Device& device) {
  return device.traits.builds_in_parallel ? std::launch::async : std::launch::deferred;
}

using TableContents = std::map<TableName, std::future<Bytes>>;

/// Large tables, such as a long prime's, can take as long as compiling. They are begun at once,
/// each on a thread, and kept on disk. The arguments must outlive the result.
TableContents begin_large_tables(const Program& program, const DiskCache& disk);

/// Sets the table arguments of the plan's kernels, and uploads those that `tables` lacks.
void bind_tables(Plan::State& state, DeviceTables& tables, const DiskCache& disk = {},
                 TableContents begun = {});

}  // namespace fftsmith
