#include "client_plan.hpp"

#include <utility>

#include "fftsmith/error.hpp"
#include "library.hpp"
#include "status.hpp"

namespace fftsmith::clfft {
namespace {

std::optional<Callback> read_callback(const CallbackReference& callback) {
  if (callback.name == nullptr) return std::nullopt;
  return Callback{callback.name, callback.source, callback.local_bytes};
}

Direction to_direction(Kind kind, clfftDirection direction) {
  if (kind == Kind::real_to_complex) return Direction::forward;
  if (kind == Kind::complex_to_real) return Direction::inverse;
  require(direction == CLFFT_FORWARD || direction == CLFFT_BACKWARD, CLFFT_INVALID_ARG_VALUE);
  return direction == CLFFT_FORWARD ? Direction::forward : Direction::inverse;
}

cl_mem plane(const cl_mem* buffers, std::size_t index) {
  require(buffers != nullptr, CLFFT_INVALID_HOST_PTR);
  require(buffers[index] != nullptr, CLFFT_INVALID_MEM_OBJECT);
  return buffers[index];
}

}  // namespace

ClientPlan::ClientPlan(clfftPlanHandle handle, cl_context context, Settings settings)
    : handle_(handle), context_(context), settings_(std::move(settings)) {}

Settings& ClientPlan::edit() {
  baked_.reset();
  return settings_;
}

void ClientPlan::set_callback(clfftCallbackType type, const CallbackReference& callback) {
  callbacks_.at(type) = callback;
  if (baked_) baked_->callbacks_changed = true;
}

void ClientPlan::bake(const cl_command_queue* queues) {
  if (baked_) {
    baked();
  } else {
    bake_for(device_of(pointee(queues)));
  }
}

std::size_t ClientPlan::temporary_bytes() { return baked().plan.scratch_bytes(); }

Event ClientPlan::enqueue(cl_command_queue queue, clfftDirection direction,
                          const CallerBuffers& caller, const WaitList& wait_for, bool wants_event) {
  cl_device_id device = device_of(queue);
  Baked& state = baked_ ? baked() : bake_for(device);
  require(device == state.recipe.device, CLFFT_DEVICE_MISMATCH);
  const Direction way = to_direction(settings_.kind(), direction);
  Buffers buffers = to_buffers(caller);

  const bool aliased = buffers.input.memory() == buffers.output.memory();
  const Plan& plan = aliased ? in_place_twin(state) : state.plan;
  if (plan.scratch_bytes() > 0) {
    // The caller sized its temporary buffer for the plan, and the twin may need more.
    if (caller.temporary == nullptr || plan.scratch_bytes() > state.plan.scratch_bytes())
      return enqueue_in_own_scratch(state, plan, driver::opencl::Queue(queue), way, buffers,
                                    wait_for);
    buffers.scratch = caller.temporary;
  }
  if (wants_event) return plan.enqueue(queue, way, buffers, wait_for);
  plan.enqueue_without_event(queue, way, buffers, wait_for);
  return {};
}

Event ClientPlan::enqueue_in_own_scratch(Baked& baked, const Plan& plan,
                                         const driver::opencl::Queue& queue, Direction direction,
                                         Buffers buffers, WaitList wait_for) const {
  baked.scratch.reserve(context_, plan.scratch_bytes());
  buffers.scratch = baked.scratch;
  for (cl_event user : baked.scratch_order.waits_for(queue, queue.is_in_order()))
    wait_for.emplace_back(user);
  try {
    Event done = plan.enqueue(queue, direction, buffers, wait_for);
    baked.scratch_order.note(queue, done);
    return done;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::opencl_failed) baked.scratch_order.note_abandoned(queue);
    throw;
  }
}

cl_device_id ClientPlan::device_of(cl_command_queue queue) const {
  require(queue != nullptr, CLFFT_INVALID_COMMAND_QUEUE);
  require(driver::opencl::Queue(queue).context() == context_.get(), CLFFT_INVALID_CONTEXT);
  return driver::opencl::Queue(queue).device();
}

ClientPlan::Baked& ClientPlan::bake_for(cl_device_id device) {
  settle(settings_);
  Recipe recipe{.context = context_.get(),
                .device = device,
                .settings = settings_,
                .callbacks = {read_callback(callbacks_[PRECALLBACK]),
                              read_callback(callbacks_[POSTCALLBACK])},
                .avoid_scratch = library().avoids_scratch()};
  Plan plan = library().compiled(recipe, handle_);
  return baked_.emplace(Baked{std::move(recipe), std::move(plan)});
}

ClientPlan::Baked& ClientPlan::baked() {
  if (!baked_) throw Refusal{CLFFT_INVALID_OPERATION};
  return baked_->callbacks_changed ? bake_for(baked_->recipe.device) : *baked_;
}

const Plan& ClientPlan::in_place_twin(Baked& baked) {
  if (!baked.in_place_twin) {
    Recipe recipe = baked.recipe;
    recipe.settings.location = CLFFT_INPLACE;
    baked.in_place_twin = library().compiled(recipe, library().fresh_number());
  }
  return *baked.in_place_twin;
}

Buffers ClientPlan::to_buffers(const CallerBuffers& caller) const {
  Buffers buffers{.input = plane(caller.inputs, 0),
                  .load_data = callbacks_[PRECALLBACK].data,
                  .store_data = callbacks_[POSTCALLBACK].data};
  if (settings_.input.planar()) buffers.input_imag = plane(caller.inputs, 1);
  if (settings_.in_place()) return buffers;
  buffers.output = plane(caller.outputs, 0);
  if (settings_.output.planar()) buffers.output_imag = plane(caller.outputs, 1);
  return buffers;
}

}  // namespace fftsmith::clfft
