#include <algorithm>
#include <array>
#include <utility>

#include "generator/model/fail.hpp"
#include "runtime/caches/background.hpp"
#include "runtime/driver/cuda.hpp"
#include "runtime/driver/opencl.hpp"
#include "runtime/plan/launches.hpp"
#include "runtime/plan/stream_wait.hpp"

namespace fftsmith {
namespace {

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
  std::size_t index =
      request.direction ? state.list_of(*request.direction) : state.program.lists.size() - 1;
  const driver::Queue& queue = request.queue;
  background::note_use();
  const Int members = members_of(state.program, request);
  if (state.program.lists[index].is_for_whole_batch && members < state.program.by_members.batch())
    ++index;
  const LaunchList& list = state.program.lists[index];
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
                            index,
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

}  // namespace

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

driver::Timings enqueue_timed(Plan::State& state, const driver::Queue& queue,
                              std::optional<Direction> direction, const Buffers& buffers) {
  driver::Timings timings;
  run(state, {queue, direction, buffers, {}, true, &timings});
  return timings;
}

}  // namespace fftsmith
