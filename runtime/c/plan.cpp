#include <span>

#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

void bind(const fftsmith_buffer& buffer, Buffers& buffers) {
  if (buffer.role == FFTSMITH_BUFFER_LOAD_DATA || buffer.role == FFTSMITH_BUFFER_STORE_DATA) {
    if (buffer.offset != 0) refuse("a callback's data takes no offset; pass a sub-buffer");
    (buffer.role == FFTSMITH_BUFFER_LOAD_DATA ? buffers.load_data : buffers.store_data) =
        buffer.memory;
    return;
  }
  static constexpr std::array views{&Buffers::input, &Buffers::output, &Buffers::input_imag,
                                    &Buffers::output_imag, &Buffers::scratch};
  const auto view = buffer.role == FFTSMITH_BUFFER_SPECTRUM
                        ? &Buffers::spectrum
                        : choose(buffer.role, "fftsmith_role", views);
  buffers.*view = BufferView(buffer.memory, buffer.offset);
}

Buffers to_buffers(std::span<const fftsmith_buffer> list) {
  Buffers buffers;
  unsigned roles_seen = 0;
  for (const fftsmith_buffer& buffer : list) {
    note_role(buffer.role, roles_seen);
    bind(buffer, buffers);
  }
  return buffers;
}

fftsmith_status enqueue(const fftsmith_plan* plan, cl_command_queue queue,
                        fftsmith_direction direction, std::optional<size_t> batch,
                        size_t buffer_count, const fftsmith_buffer* buffers, size_t wait_count,
                        const cl_event* wait_for, cl_event* event, size_t argument_count = 0,
                        const fftsmith_argument* arguments = nullptr) {
  return guarded([&] {
    Buffers bound = to_buffers(to_span(buffer_count, buffers, "buffers"));
    bound.batch = batch;
    add_arguments<cl_mem>(argument_count, arguments, bound.arguments);
    const auto waits = to_vector<cl_event, WaitList>(wait_count, wait_for, "wait_for");
    const Plan& baked = pointee(plan, "plan");
    if (event == nullptr) {
      baked.enqueue_without_event(queue, to_direction(direction), bound, waits);
    } else {
      *event = baked.enqueue(queue, to_direction(direction), bound, waits).release();
    }
  });
}

}  // namespace

fftsmith_status fftsmith_bake(cl_context context, cl_device_id device,
                              const fftsmith_transform* transform, const fftsmith_options* options,
                              fftsmith_plan** plan) {
  return hand_out(plan, "plan", [&] {
    return new fftsmith_plan{
        bake(context, device, pointee(transform, "transform"), or_defaults(options))};
  });
}

fftsmith_status fftsmith_bake_for_queue(cl_command_queue queue, const fftsmith_transform* transform,
                                        const fftsmith_options* options, fftsmith_plan** plan) {
  return hand_out(plan, "plan", [&] {
    return new fftsmith_plan{bake(queue, pointee(transform, "transform"), or_defaults(options))};
  });
}

void fftsmith_plan_destroy(fftsmith_plan* plan) { delete plan; }

fftsmith_status fftsmith_enqueue(const fftsmith_plan* plan, cl_command_queue queue,
                                 fftsmith_direction direction, size_t buffer_count,
                                 const fftsmith_buffer* buffers, size_t wait_count,
                                 const cl_event* wait_for, cl_event* event) {
  return enqueue(plan, queue, direction, {}, buffer_count, buffers, wait_count, wait_for, event);
}

fftsmith_status fftsmith_enqueue_batch(const fftsmith_plan* plan, cl_command_queue queue,
                                       fftsmith_direction direction, size_t batch,
                                       size_t buffer_count, const fftsmith_buffer* buffers,
                                       size_t wait_count, const cl_event* wait_for,
                                       cl_event* event) {
  return enqueue(plan, queue, direction, batch, buffer_count, buffers, wait_count, wait_for, event);
}

fftsmith_status fftsmith_enqueue_with_arguments(const fftsmith_plan* plan, cl_command_queue queue,
                                                fftsmith_direction direction, size_t batch,
                                                size_t buffer_count, const fftsmith_buffer* buffers,
                                                size_t argument_count,
                                                const fftsmith_argument* arguments,
                                                size_t wait_count, const cl_event* wait_for,
                                                cl_event* event) {
  return enqueue(plan, queue, direction, batch, buffer_count, buffers, wait_count, wait_for, event,
                 argument_count, arguments);
}

fftsmith_status fftsmith_enqueue_filter(const fftsmith_plan* plan, cl_command_queue queue,
                                        size_t buffer_count, const fftsmith_buffer* buffers,
                                        size_t wait_count, const cl_event* wait_for,
                                        cl_event* event) {
  return guarded([&] {
    const Buffers bound = to_buffers(to_span(buffer_count, buffers, "buffers"));
    const auto waits = to_vector<cl_event, WaitList>(wait_count, wait_for, "wait_for");
    Event done = pointee(plan, "plan").enqueue_filter(queue, bound, waits);
    if (event != nullptr) *event = done.release();
  });
}

fftsmith_status fftsmith_plan_scratch_bytes(const fftsmith_plan* plan, size_t* bytes) {
  return guarded([&] { pointee(bytes, "bytes") = pointee(plan, "plan").scratch_bytes(); });
}

fftsmith_status fftsmith_plan_transform(const fftsmith_plan* plan, fftsmith_transform** transform) {
  return hand_out(transform, "transform",
                  [&] { return new fftsmith_transform{pointee(plan, "plan").transform()}; });
}
