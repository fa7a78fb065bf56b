// fftsmith, and the copy kernel that bounds each of its passes.

#include "fftsmith/fftsmith.hpp"

#include <algorithm>
#include <bit>

#include "fftsmith/version.h"
#include "tools/bench/libraries/cuda_workspace.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/libraries/opencl_workspace.hpp"

namespace fftsmith::bench {
namespace {

constexpr const char* copy_source = R"(
__kernel void copy(__global const uint4* restrict in, __global uint4* restrict out) {
  out[get_global_id(0)] = in[get_global_id(0)];
})";

Buffers buffers_of(OpenClWorkspace& space, const Problem& problem) {
  const Transform& transform = problem.transform;
  const cl::Buffer& input = space.buffers[Workspace::input];
  const cl::Buffer& output = space.buffers[result_slot(transform)];
  Buffers buffers{.input = {input, problem.input_offset},
                  .output = {output, problem.output_offset}};
  // Only conversions have planes, and so both sides have one shape.
  const std::size_t plane = tools::checked_product(transform.shape, transform.batch);
  if (transform.input.planar) buffers.input_imag = {input, problem.input_offset + plane};
  if (transform.output.planar) buffers.output_imag = {output, problem.output_offset + plane};
  return buffers;
}

cl::Buffer spectrum_of_filter(OpenClWorkspace& space, const Plan& plan) {
  std::vector<std::byte> values = filter_for(plan.transform());
  const cl::Buffer filter(space.context, CL_MEM_COPY_HOST_PTR, values.size(), values.data());
  cl::Buffer spectrum = tools::allocate(space.context, plan.outline().spectrum_bytes);
  plan.enqueue_filter(space.queue, {.input = filter, .spectrum = spectrum});
  space.finish();
  return spectrum;
}

Launch plan_transform(OpenClWorkspace& space, const Problem& problem, bool with_events) {
  const Plan plan = bake(space.queue, problem.transform, problem.options);
  const cl::Buffer spectrum =
      problem.transform.filter ? spectrum_of_filter(space, plan) : cl::Buffer();
  Buffers buffers = buffers_of(space, problem);
  buffers.spectrum = spectrum;
  return [&space, plan, spectrum, buffers, with_events, direction = problem.direction()] {
    if (with_events) {
      plan.enqueue(space.queue, direction, buffers);
    } else {
      plan.enqueue_without_event(space.queue, direction, buffers);
    }
  };
}

Launch plan_through_cuda(const CudaWorkspace& space, const Problem& problem) {
  const Transform& transform = problem.transform;
  const cuda::Plan plan = cuda::bake(tools::first_cuda_device, transform, problem.options);
  const Operands sides = operands(transform);
  const std::size_t plane = tools::checked_product(transform.shape, transform.batch);
  const auto input = [&](std::size_t further) {
    return space.at(Workspace::input) +
           (problem.input_offset + further) * sides.input.element_bytes;
  };
  const auto output = [&](std::size_t further) {
    return space.at(result_slot(transform)) +
           (problem.output_offset + further) * sides.output.element_bytes;
  };
  cuda::Buffers buffers{input(0), output(0), transform.input.planar ? input(plane) : nullptr,
                        transform.output.planar ? output(plane) : nullptr};
  std::optional<tools::CudaBuffer> spectrum;
  if (transform.filter) {
    const std::vector<std::byte> values = filter_for(transform);
    const tools::CudaBuffer filter(values.size());
    filter.write(values);
    buffers.spectrum = spectrum.emplace(plan.outline().spectrum_bytes).data();
    plan.enqueue_filter(nullptr, {.input = filter.data(), .spectrum = buffers.spectrum});
    filter.finish();
  }
  return [plan, spectrum, buffers, direction = problem.direction()] {
    plan.enqueue(nullptr, direction, buffers);
  };
}

Launch plan_copy(OpenClWorkspace& space, const cl::Kernel& kernel, const Transform& transform) {
  const std::size_t items = round_to_copy_blocks(pass_bytes(transform)) / sizeof(cl_uint4);
  const std::size_t group_size =
      std::min(copy_block_bytes / sizeof(cl_uint4),
               std::bit_floor(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(space.device)));
  return [&space, kernel, items, group_size] {
    space.queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group_size);
  };
}

}  // namespace

Library make_fftsmith(const Platform& platform) {
  const auto& space = platform.opencl;
  return {"fftsmith",
          fftsmith_version(),
          Library::Role::subject,
          space,
          [space](const Problem& problem) { return plan_transform(*space, problem, false); },
          [space](const Problem& problem) { return plan_transform(*space, problem, true); },
          [space](const Problem& problem) {
            const Outline planned = outline(space->device, problem.transform, problem.options);
            return Memory{planned.scratch_bytes, planned.table_bytes};
          }};
}

Library make_fftsmith_on_cuda(const Platform& platform) {
  const auto space = std::make_shared<CudaWorkspace>(tools::first_cuda_device, platform.capacity);
  return {.name = "fftsmith",
          .version = fftsmith_version() + std::string(" through CUDA"),
          .role = Library::Role::subject,
          .workspace = space,
          .plan = [space](const Problem& problem) { return plan_through_cuda(*space, problem); },
          .memory =
              [](const Problem& problem) {
                const Outline planned =
                    cuda::outline(tools::first_cuda_device, problem.transform, problem.options);
                return Memory{planned.scratch_bytes, planned.table_bytes};
              }};
}

Library make_fftsmith_as_peer(const Platform& platform) {
  Library library = make_fftsmith(platform);
  library.name = "OpenCL";
  library.role = Library::Role::peer;
  return library;
}

Library make_copy(const Platform& platform) {
  const auto& space = platform.opencl;
  cl::Kernel kernel(cl::Program(space->context, copy_source, true), "copy");
  kernel.setArg(0, space->buffers[Workspace::input]);
  kernel.setArg(1, space->buffers[Workspace::output]);
  return {"copy", "", Library::Role::copy, space, [space, kernel](const Problem& problem) {
            return plan_copy(*space, kernel, problem.transform);
          }};
}

}  // namespace fftsmith::bench
