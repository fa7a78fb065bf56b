#include <algorithm>
#include <array>
#include <utility>

#include "generator/model/fail.hpp"
#include "runtime/caches/background.hpp"
#include "runtime/driver/cuda.hpp"
#include "runtime/driver/opencl.hpp"
#include "runtime/plan/bindings.hpp"
#include "runtime/plan/leniency.hpp"
#include "runtime/plan/named_arguments.hpp"
#include "runtime/plan/stream_wait.hpp"

namespace fftsmith {
namespace {

/// Sets the arguments of a list's kernels for one enqueue.
struct Arguments {
  const Plan::State& state;
  std::size_t list;
  const Bindings& bound;
  const Buffers& buffers;
  bool inverse = false;
  cl_mem counters = nullptr;
  NamedArguments named{};

  void set(std::size_t step, const Piece& piece) const {
    driver::Kernel& kernel = *state.kernels[list][step];
    const std::vector<Argument>& arguments = state.program.lists[list].launches[step].arguments;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const Argument& argument = arguments[index];
      if (const auto* memory = std::get_if<argument::Memory>(&argument)) {
        kernel.set(index, bound.of(*memory).memory);
      } else if (const auto* offset = std::get_if<argument::Offset>(&argument)) {
        const Int further = state.program.byte_of(*offset, state.program.lists[list], piece.first);
        kernel.set(index,
                   Int{(bound.of(offset->memory).byte_offset + further) / offset->element_bytes});
      } else if (const auto* data = std::get_if<argument::CallbackData>(&argument)) {
        kernel.set(index, (data->of_store ? buffers.store_data : buffers.load_data).get());
      } else if (std::holds_alternative<argument::Inverse>(argument)) {
        kernel.set(index, std::int32_t{inverse ? 1 : 0});
      } else if (std::holds_alternative<argument::Counters>(argument)) {
        kernel.set(index, counters);
      } else if (const auto* parameter = std::get_if<CallbackParameter>(&argument)) {
        named.set(kernel, index, *parameter);
      } else if (const std::optional<Int> count = piece.count_for(argument)) {
        kernel.set(index, *count);
      }
    }
  }

  /// The arguments must have been set for the piece.
  Event launch(const driver::Queue& queue, std::size_t step, Piece piece,
               std::span<const cl_event> waits = {}, bool wants_event = false) const {
    const Launch& planned = state.program.lists[list].launches[step];
    const driver::Kernel& kernel = *state.kernels[list][step];
    const std::size_t group_size = planned.outline.group_size;
    const Int row = std::min(piece.groups, planned.most_groups_in_a_row);
    const Int rest = piece.groups % row;
    piece.first_group = piece.groups - rest;
    Event rows =
        queue.launch(kernel, {as_size(piece.first_group), group_size, as_size(piece.groups / row)},
                     waits, wants_event || rest > 0);
    if (rest == 0) return rows;
    set(step, piece);
    return queue.launch(kernel, {as_size(rest), group_size}, std::array{rows.get()}, wants_event);
  }
};

struct Request {
  const driver::Queue& queue;
  /// None for a filter.
  std::optional<Direction> direction;
  const Buffers& buffers;
  const WaitList& wait_for;
  bool wants_event;
  /// If set, takes the timing of each launch.
  driver::Timings* timings = nullptr;
};

/// The members that the launches are to take.
Int members_of(const Program& program, const Request& request) {
  const std::optional<std::size_t>& batch = request.buffers.batch;
  if (!request.direction) {
    if (batch) fail(ErrorCode::invalid_argument, "a filter has no batch; leave it unset");
    return 1;
  }
  const Int baked = program.geometry.batch();
  if (batch && *batch > as_size(baked)) {
    fail(ErrorCode::invalid_argument,
         "the batch is {}, but the plan was baked for at most {}; bake it for the largest", *batch,
         baked);
  }
  return program.by_members.batch() / baked * (batch ? static_cast<Int>(*batch) : baked);
}

Event run(Plan::State& state, const Request& request) {
  std::size_t route =
      request.direction ? state.route_of(*request.direction) : state.program.lists.size() - 1;
  const driver::Queue& queue = request.queue;
  background::note_use();
  const Int members = members_of(state.program, request);
  if (state.program.lists[route].is_for_whole_batch && members < state.program.by_members.batch())
    ++route;
  const LaunchList& list = state.program.lists[route];
  std::vector<cl_event> waits(request.wait_for.size());
  std::ranges::transform(request.wait_for, waits.begin(), &Borrowed<cl_event>::get);
  NamedArguments named =
      request.direction ? NamedArguments(state.program, queue, request.buffers) : NamedArguments();
  if (members == 0) return queue.marker_after(waits);

  Bindings bound = (request.direction ? bind_buffers : bind_filter)(state, queue, request.buffers);
  const bool in_order = queue.is_in_order();
  const std::size_t steps = list.launches.size();
  const auto piece_from = [&](Int first, std::size_t step) {
    const Int count = std::min(list.piece, members - first);
    return Piece{first, count, list.launches[step].groups(count)};
  };

  const std::lock_guard lock(state.enqueue_mutex);

  // Whoever comes next must know when this enqueue is done with what they share.
  const std::array pools{bound.uses_own_scratch ? state.scratch.get() : nullptr,
                         state.counters.get()};
  bool needs_last_event = request.wants_event;
  const auto borrow = [&](driver::Pool* pool) -> cl_mem {
    if (pool == nullptr) return nullptr;
    const driver::Pool::Loan loan = pool->lend(queue, waits);
    needs_last_event = needs_last_event || loan.needs_event;
    return loan.memory;
  };
  if (bound.uses_own_scratch) bound.scratch = {borrow(pools[0])};
  const Arguments arguments{state,
                            route,
                            bound,
                            request.buffers,
                            request.direction == Direction::inverse,
                            borrow(pools[1]),
                            std::move(named)};
  // An argument that the driver refuses must not leave the transform half done.
  for (std::size_t step = 0; step < steps; ++step) arguments.set(step, piece_from(0, step));

  Event done;
  for (Int first = 0; first < members; first += list.piece) {
    for (std::size_t step = 0; step < steps; ++step) try {
        const Piece piece = piece_from(first, step);
        if (first > 0) arguments.set(step, piece);
        // Events cost time, and a queue in order needs none between steps.
        const bool is_last = step + 1 == steps && first + piece.members == members;
        if (request.timings == nullptr) {
          done =
              arguments.launch(queue, step, piece, waits, is_last ? needs_last_event : !in_order);
        } else {
          request.timings->push_back(queue.timed(
              [&] { return done = arguments.launch(queue, step, piece, waits, true); }));
        }
        waits.assign(in_order ? 0 : 1, done.get());
      } catch (const Error&) {
        for (driver::Pool* pool : pools) {
          if (pool != nullptr) pool->abandon(queue, first > 0 || step > 0);
        }
        throw;
      }
  }
  for (driver::Pool* pool : pools) {
    if (pool != nullptr) pool->take_back(queue, done);
  }
  state.cycles_to_repay -= as_real(members) * list.member_cycles;
  if (state.outgrown && state.cycles_to_repay < 0) std::exchange(state.outgrown, nullptr)();
  return done;
}

/// A successor may keep partial results in a buffer that is only good for the user's own use of it.
Event run_current(Plan::State& state, const Request& request) try {
  return run(state.current(), request);
} catch (const Error& error) {
  if (!state.has_successor || error.code() != ErrorCode::invalid_buffer) throw;
  return run(state, request);
}

Event run_on_queue(Plan::State& state, cl_command_queue given, std::optional<Direction> direction,
                   const Buffers& buffers, const WaitList& wait_for, bool wants_event) {
  const driver::opencl::Queue queue(given);
  static_cast<const driver::opencl::Device&>(*state.device).check_queue(queue);
  return run_current(state, {queue, direction, buffers, wait_for, wants_event});
}

void run_on_stream(const cuda::Plan& plan, cuda::Stream stream, std::optional<Direction> direction,
                   const cuda::Buffers& pointers) {
  const auto handle = [](const void* pointer) {
    return static_cast<cl_mem>(const_cast<void*>(pointer));
  };
  Buffers buffers{.input = handle(pointers.input),
                  .output = handle(pointers.output),
                  .input_imag = handle(pointers.input_imag),
                  .output_imag = handle(pointers.output_imag),
                  .scratch = handle(pointers.scratch),
                  .load_data = handle(pointers.load_data),
                  .store_data = handle(pointers.store_data),
                  .spectrum = handle(pointers.spectrum),
                  .batch = pointers.batch};
  for (const auto& [name, value] : pointers.arguments) {
    std::visit(
        [&, &its_name = name](auto given) {
          if constexpr (std::is_pointer_v<decltype(given)>) {
            buffers.arguments.emplace_back(its_name, handle(given));
          } else {
            buffers.arguments.emplace_back(its_name, given);
          }
        },
        value);
  }
  const std::shared_ptr<Plan::State>& state = Plan::State::owner_of(plan);
  driver::cuda::on_stream(*state->device, stream, state, [&](const driver::Queue& queue) {
    run_current(*state, {queue, direction, buffers, {}, false});
  });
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
  return run_on_queue(*state_, queue.get(), direction, buffers, wait_for, true);
}

void Plan::enqueue_without_event(Borrowed<cl_command_queue> queue, Direction direction,
                                 const Buffers& buffers, const WaitList& wait_for) const {
  run_on_queue(*state_, queue.get(), direction, buffers, wait_for, false);
}

Event Plan::enqueue_filter(Borrowed<cl_command_queue> queue, const Buffers& buffers,
                           const WaitList& wait_for) const {
  return run_on_queue(*state_, queue.get(), std::nullopt, buffers, wait_for, true);
}

void cuda::Plan::enqueue(Stream stream, Direction direction, const Buffers& buffers) const {
  run_on_stream(*this, stream, direction, buffers);
}

void cuda::Plan::enqueue_filter(Stream stream, const Buffers& buffers) const {
  run_on_stream(*this, stream, std::nullopt, buffers);
}

void detail::wait_for_stream(const cuda::Plan& plan, cuda::Stream stream) {
  driver::cuda::on_stream(*Plan::State::owner_of(plan)->device, stream, nullptr,
                          &driver::Queue::finish);
}

void warm_up(Plan::State& state) {
  const auto queue = state.device->own_queue(false);
  const driver::DriverTraits& traits = state.device->traits;
  const auto first_of = [](const std::unique_ptr<driver::Pool>& pool) {
    return pool ? pool->first() : nullptr;
  };
  const Bindings bound{.scratch = {first_of(state.scratch)}};
  const Buffers none;
  for (std::size_t list = 0; list < state.kernels.size(); ++list) {
    for (std::size_t step = 0; step < state.kernels[list].size(); ++step) {
      const Launch& launch = state.program.lists[list].launches[step];
      if (launch.code.has_barrier && !traits.returns_before_barriers) continue;
      const bool is_cold = state.cache->is_cold(launch.code);
      const Int groups =
          ceil_div(is_cold ? traits.warm_up_items : 1, static_cast<Int>(launch.outline.group_size));
      const Piece nothing{
          0, 0, std::min(round_up(groups, launch.code.cluster_size), launch.most_groups_in_a_row)};
      const Arguments arguments{state, list, bound, none, false, first_of(state.counters)};
      arguments.set(step, nothing);
      arguments.launch(*queue, step, nothing, {}, is_cold).wait();
      state.cache->note_launch(launch.code);
    }
  }
  queue->finish();
}

void run_once(const Plan::State& state, cl_mem input, cl_mem output) {
  const auto queue = state.device->own_queue(false);
  const Bindings bound{.input = {{{input}}}, .output = {{{output}}}};
  const Buffers none;
  const Arguments arguments{state, 0, bound, none};
  for (std::size_t step = 0; step < state.kernels.front().size(); ++step) {
    const Piece whole{0, 1, state.program.lists.front().launches[step].groups(1)};
    arguments.set(step, whole);
    arguments.launch(*queue, step, whole);
  }
  queue->finish();
}

driver::Timings enqueue_timed(Plan::State& state, const driver::Queue& queue,
                              std::optional<Direction> direction, const Buffers& buffers) {
  driver::Timings timings;
  run(state, {queue, direction, buffers, {}, true, &timings});
  return timings;
}

Plan detail::accepting_write_only_output(Plan plan) {
  Plan::State::of(plan).accepts_write_only_output = true;
  return plan;
}

const Outline& Plan::outline() const { return outline_of(state_->current(), 0); }

const Outline& Plan::outline(Direction direction) const {
  return outline_of(state_->current(), state_->route_of(direction));
}

std::size_t Plan::scratch_bytes() const { return state_->outline().scratch_bytes; }

const Transform& Plan::transform() const { return state_->transform; }

}  // namespace fftsmith
