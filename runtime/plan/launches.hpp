#pragma once

#include "runtime/plan/bindings.hpp"
#include "runtime/plan/named_arguments.hpp"

namespace fftsmith {

/// Sets the arguments of a list's kernels for one enqueue.
struct Arguments {
  const Plan::State& state;
  std::size_t list;
  const Bindings& bound;
  const Buffers& buffers;
  bool inverse = false;
  cl_mem counters = nullptr;
  NamedArguments named{};

  void set(std::size_t step, const Piece& piece) const;
  /// The arguments must have been set for the piece.
  Event launch(const driver::Queue& queue, std::size_t step, Piece piece,
               std::span<const cl_event> waits = {}, bool wants_event = false) const;
};

}  // namespace fftsmith
