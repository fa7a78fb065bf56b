#pragma once

#include <functional>

#include "runtime/compile.hpp"
#include "runtime/plan_state.hpp"

namespace fftsmith {

using Build = std::function<Compiled(const KernelCode&)>;

/// A plan for this very profile, with no known-answer test, tuner or disk cache.
std::shared_ptr<Plan::State> build_plan(cl_context context, cl_device_id device,
                                        const Transform& transform, DeviceProfile profile,
                                        const Options& options);

/// A plan with kernels but no scratch or tables, for a program that is only being tried. Throws
/// ErrorCode::does_not_fit if the compiled kernels allow less than was planned with `profile`.
std::shared_ptr<Plan::State> compile_trial(cl_context context, cl_device_id device,
                                           const Transform& transform, Program program,
                                           DeviceProfile profile, const Build& build);

OwnedMemory upload_table(cl_context context, std::vector<std::byte> bytes);

/// Sets each table argument of the plan's kernels to the memory that `memory_of` has for it.
void bind_tables(Plan::State& state, const std::function<cl_mem(const Table&)>& memory_of);

}  // namespace fftsmith
