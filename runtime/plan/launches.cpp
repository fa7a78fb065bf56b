#include "runtime/plan/launches.hpp"

#include <algorithm>
#include <array>

namespace fftsmith {

void Arguments::set(std::size_t step, const Piece& piece) const {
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

Event Arguments::launch(const driver::Queue& queue, std::size_t step, Piece piece,
                        std::span<const cl_event> waits, bool wants_event) const {
  const Launch& planned = state.program.lists[list].launches[step];
  const driver::Kernel& kernel = *state.kernels[list][step];
  const std::size_t group_size = planned.outline.group_size;
  const auto [full, rest] = planned.grids(piece.groups);
  Event rows = queue.launch(kernel, {as_size(rest.first_group), group_size, as_size(full.rows)},
                            waits, wants_event || rest.in_a_row > 0);
  if (rest.in_a_row == 0) return rows;
  piece.first_group = rest.first_group;
  set(step, piece);
  return queue.launch(kernel, {as_size(rest.in_a_row), group_size}, std::array{rows.get()},
                      wants_event);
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

}  // namespace fftsmith
