// fftsmith, and the copy kernel that bounds each of its passes.

#include "fftsmith/fftsmith.hpp"

#include <algorithm>
#include <bit>

#include "tools/bench/geometry.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/libraries/opencl_workspace.hpp"

namespace fftsmith::bench {
namespace {

constexpr const char* copy_source = R"(
__kernel void copy(__global const uint4* restrict in, __global uint4* restrict out) {
  out[get_global_id(0)] = in[get_global_id(0)];
})";

Launch plan_transform(OpenClWorkspace& space, const tools::Problem& problem) {
  const Buffers buffers{.input = space.buffers[Workspace::input],
                        .output = space.buffers[result_slot(problem.transform)]};
  return [&space, buffers, direction = problem.direction,
          plan = bake(space.queue, problem.transform, problem.options)] {
    plan.enqueue(space.queue, direction, buffers);
  };
}

Launch plan_copy(OpenClWorkspace& space, const cl::Kernel& kernel, const Transform& transform) {
  const std::size_t items =
      round_to_copy_blocks(Geometry(transform).pass_bytes()) / sizeof(cl_uint4);
  const std::size_t group_size =
      std::min(copy_block_bytes / sizeof(cl_uint4),
               std::bit_floor(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(space.device)));
  return [&space, kernel, items, group_size] {
    space.queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group_size);
  };
}

}  // namespace

Library make_fftsmith(const Platform& platform) {
  return {"fftsmith", FFTSMITH_VERSION, Library::Role::subject, platform.opencl,
          [space = platform.opencl](const tools::Problem& problem) {
            return plan_transform(*space, problem);
          }};
}

Library make_copy(const Platform& platform) {
  const auto& space = platform.opencl;
  cl::Kernel kernel(cl::Program(space->context, copy_source, true), "copy");
  kernel.setArg(0, space->buffers[Workspace::input]);
  kernel.setArg(1, space->buffers[Workspace::output]);
  return {"copy", "", Library::Role::copy, space, [space, kernel](const tools::Problem& problem) {
            return plan_copy(*space, kernel, problem.transform);
          }};
}

}  // namespace fftsmith::bench
