#pragma once

#include <array>

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// A buffer and the byte at which element 0 lies.
struct Binding {
  cl_mem memory = nullptr;
  Int byte_offset = 0;
  driver::MemoryInfo info{};
};

/// The memory of one enqueue, found fit for the plan.
struct Bindings {
  /// The only or real plane, then the imaginary one.
  using Side = std::array<Binding, 2>;

  Side input{}, output{};
  Binding scratch{}, spectrum{};
  /// The plan is yet to lend it.
  bool uses_own_scratch = false;

  [[nodiscard]] const Binding& of(argument::Memory memory) const;
};

/// Throws ErrorCode::invalid_buffer for a buffer that is missing, short, or in another's way.
Bindings bind_buffers(const Plan::State& state, const driver::Queue& queue, const Buffers& buffers);

/// The same for the steps from a filter, which is the input, to its spectrum.
Bindings bind_filter(const Plan::State& state, const driver::Queue& queue, const Buffers& buffers);

}  // namespace fftsmith
