#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

cuda::Buffers to_buffers(size_t count, const fftsmith_cuda_buffer* list) {
  std::array<void*, FFTSMITH_BUFFER_SPECTRUM + 1> by_role{};
  unsigned roles_seen = 0;
  for (const fftsmith_cuda_buffer& buffer : to_span(count, list, "buffers")) {
    note_role(buffer.role, roles_seen);
    by_role.at(static_cast<size_t>(buffer.role)) = const_cast<void*>(buffer.pointer);
  }
  const auto [input, output, input_imag, output_imag, scratch, load_data, store_data, spectrum] =
      by_role;
  return {input, output, input_imag, output_imag, scratch, load_data, store_data, spectrum};
}

}  // namespace

fftsmith_status fftsmith_cuda_bake(int device, const fftsmith_transform* transform,
                                   const fftsmith_options* options, fftsmith_cuda_plan** plan) {
  return hand_out(plan, "plan", [&] {
    return new fftsmith_cuda_plan{
        cuda::bake(device, pointee(transform, "transform"), or_defaults(options))};
  });
}

void fftsmith_cuda_plan_destroy(fftsmith_cuda_plan* plan) { delete plan; }

fftsmith_status fftsmith_cuda_enqueue(const fftsmith_cuda_plan* plan, cuda::Stream stream,
                                      fftsmith_direction direction, size_t buffer_count,
                                      const fftsmith_cuda_buffer* buffers) {
  return guarded([&] {
    pointee(plan, "plan")
        .enqueue(stream, to_direction(direction), to_buffers(buffer_count, buffers));
  });
}

fftsmith_status fftsmith_cuda_enqueue_batch(const fftsmith_cuda_plan* plan, cuda::Stream stream,
                                            fftsmith_direction direction, size_t batch,
                                            size_t buffer_count,
                                            const fftsmith_cuda_buffer* buffers) {
  return fftsmith_cuda_enqueue_with_arguments(plan, stream, direction, batch, buffer_count, buffers,
                                              0, nullptr);
}

fftsmith_status fftsmith_cuda_enqueue_with_arguments(
    const fftsmith_cuda_plan* plan, cuda::Stream stream, fftsmith_direction direction, size_t batch,
    size_t buffer_count, const fftsmith_cuda_buffer* buffers, size_t argument_count,
    const fftsmith_argument* arguments) {
  return guarded([&] {
    cuda::Buffers bound = to_buffers(buffer_count, buffers);
    bound.batch = batch;
    add_arguments<const void*>(argument_count, arguments, bound.arguments);
    pointee(plan, "plan").enqueue(stream, to_direction(direction), bound);
  });
}

fftsmith_status fftsmith_cuda_enqueue_filter(const fftsmith_cuda_plan* plan, cuda::Stream stream,
                                             size_t buffer_count,
                                             const fftsmith_cuda_buffer* buffers) {
  return guarded(
      [&] { pointee(plan, "plan").enqueue_filter(stream, to_buffers(buffer_count, buffers)); });
}
