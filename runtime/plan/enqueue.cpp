#include <algorithm>
#include <iterator>

#include "generator/model/fail.hpp"
#include "runtime/plan/bindings.hpp"
#include "runtime/plan/leniency.hpp"

namespace fftsmith {
namespace {

void set_arguments(const driver::Kernel& kernel, const std::vector<Argument>& arguments,
                   const Bindings& bound, const Buffers& buffers, bool inverse, Int piece) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (const auto* memory = std::get_if<argument::Memory>(&argument)) {
      kernel.set(index, bound.of(*memory).memory);
    } else if (const auto* offset = std::get_if<argument::Offset>(&argument)) {
      kernel.set(index, std::int64_t{(bound.of(offset->memory).byte_offset + offset->extra_bytes +
                                      piece * offset->piece_bytes) /
                                     offset->element_bytes});
    } else if (const auto* data = std::get_if<argument::CallbackData>(&argument)) {
      kernel.set(index, (data->of_store ? buffers.store_data : buffers.load_data).get());
    } else if (std::holds_alternative<argument::Inverse>(argument)) {
      kernel.set(index, std::int32_t{inverse ? 1 : 0});
    }
  }
}

struct Request {
  cl_command_queue queue;
  /// None for a filter.
  std::optional<Direction> direction;
  const Buffers& buffers;
  const WaitList& wait_for;
  bool wants_event;
  /// If set, takes an event for each launch.
  std::vector<Event>* events = nullptr;
};

Event run(Plan::State& state, const Request& request) {
  const std::size_t list =
      request.direction ? state.route_of(*request.direction) : state.program.lists.size() - 1;
  const driver::Queue queue(request.queue);
  state.device.check_queue(queue);
  const Bindings bound = (request.direction ? bind_buffers : bind_filter)(state, request.buffers);
  const std::vector<Launch>& launches = state.program.lists[list].launches;
  const bool in_order = queue.is_in_order();
  std::vector<cl_event> waits(request.wait_for.size());
  std::ranges::transform(request.wait_for, waits.begin(), &Borrowed<cl_event>::get);

  const std::vector<StepOnPiece>& order = state.orders[list];
  const auto aim = [&](std::size_t step, Int piece) {
    set_arguments(state.kernels[list][step], launches[step].arguments, bound, request.buffers,
                  request.direction == Direction::inverse, piece);
  };

  const std::lock_guard lock(state.enqueue_mutex);
  // An argument that the driver refuses must not leave the transform half done.
  for (std::size_t step = 0; step < launches.size(); ++step) aim(step, 0);
  if (bound.uses_own_scratch)
    std::ranges::copy(state.scratch_order.waits_for(queue, in_order), std::back_inserter(waits));

  Event done;
  for (const StepOnPiece& next : order) try {
      const std::size_t step = next.step;
      if (next.piece > 0) aim(step, next.piece);
      const Launch& launch = launches[step];
      // Events cost time, and a queue in order needs none between steps.
      const bool needs_event =
          request.events != nullptr ||
          (&next != &order.back() ? !in_order : request.wants_event || bound.uses_own_scratch);
      done = queue.launch(state.kernels[list][step],
                          {launch.outline.groups, launch.outline.group_size, launch.rows}, waits,
                          needs_event);
      if (request.events != nullptr) request.events->push_back(done);
      waits.assign(in_order ? 0 : 1, done.get());
    } catch (const Error&) {
      if (&next != &order.front() && bound.uses_own_scratch)
        state.scratch_order.note_abandoned(queue);
      throw;
    }
  if (bound.uses_own_scratch) state.scratch_order.note(queue, done);
  return done;
}

const Outline& outline_of(Plan::State& state, std::size_t list) {
  const Outline& folded = state.program.lists[list].outline;
  if (state.folds_pieces || folded.steps.front().repeats == 1) return folded;
  const std::lock_guard lock(state.enqueue_mutex);
  if (!state.unfolded_outlines.contains(list)) state.unfolded_outlines[list] = unfolded(folded);
  return state.unfolded_outlines[list];
}

}  // namespace

std::size_t Plan::State::route_of(Direction direction) const {
  for (std::size_t list = 0; list < program.lists.size(); ++list) {
    if (std::ranges::count(program.lists[list].directions, direction) > 0) return list;
  }
  const bool forward = direction == Direction::forward;
  const char* other_kind = forward ? "real_to_complex" : "complex_to_real";
  fail(ErrorCode::invalid_argument, "this plan is for the {} direction only{}",
       forward ? "inverse" : "forward",
       has_half_spectrum(transform.kind) ? fmt::format("; bake one of the kind {}", other_kind)
                                         : "");
}

Event Plan::enqueue(Borrowed<cl_command_queue> queue, Direction direction, const Buffers& buffers,
                    const WaitList& wait_for) const {
  return run(*state_, {queue.get(), direction, buffers, wait_for, true});
}

void Plan::enqueue_without_event(Borrowed<cl_command_queue> queue, Direction direction,
                                 const Buffers& buffers, const WaitList& wait_for) const {
  run(*state_, {queue.get(), direction, buffers, wait_for, false});
}

Event Plan::enqueue_filter(Borrowed<cl_command_queue> queue, const Buffers& buffers,
                           const WaitList& wait_for) const {
  return run(*state_, {queue.get(), std::nullopt, buffers, wait_for, true});
}

std::vector<Event> enqueue_with_events(Plan::State& state, const driver::Queue& queue,
                                       std::optional<Direction> direction, const Buffers& buffers) {
  std::vector<Event> events;
  run(state, {queue.get(), direction, buffers, {}, true, &events});
  return events;
}

Plan detail::accepting_write_only_output(Plan plan) {
  Plan::State::of(plan).accepts_write_only_output = true;
  return plan;
}

const Outline& Plan::outline() const { return outline_of(*state_, 0); }

const Outline& Plan::outline(Direction direction) const {
  return outline_of(*state_, state_->route_of(direction));
}

std::size_t Plan::scratch_bytes() const { return state_->outline().scratch_bytes; }

const Transform& Plan::transform() const { return state_->transform; }

}  // namespace fftsmith
