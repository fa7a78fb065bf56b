#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "fftsmith/arguments.hpp"
#include "fftsmith/export.hpp"
#include "fftsmith/function.hpp"
#include "fftsmith/handles.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

/// The memory of one enqueue. What the transform has no use for must be unset, but for scratch.
struct Buffers {
  BufferView input{};
  /// In place: unset, or the same memory as `input`.
  BufferView output{};
  /// The imaginary planes of planar sides.
  BufferView input_imag{};
  BufferView output_imag{};
  /// Used instead of the plan's own scratch. Its offset must be a multiple of 16 bytes.
  BufferView scratch{};
  /// The `data` arguments of the callbacks; may be unset.
  Borrowed<cl_mem> load_data{};
  Borrowed<cl_mem> store_data{};
  /// For a convolution: what Plan::enqueue_filter() wrote. Its offset is as that of `scratch`.
  BufferView spectrum{};
  /// Transforms only the first so many members, from 0 to the baked batch, which is the default.
  /// Input and output need hold no more than those.
  std::optional<std::size_t> batch{};
  /// One for each parameter of on_load, on_store and on_spectrum, in any order.
  std::vector<NamedArgument<Borrowed<cl_mem>>> arguments{};
};

/// Events in braces, or a vector of raw events or of wrappers.
struct WaitList : std::vector<Borrowed<cl_event>> {
  WaitList() = default;
  using vector::vector;
  template <std::convertible_to<Borrowed<cl_event>> Handle>
  WaitList(const std::vector<Handle>& events) : vector(events.begin(), events.end()) {}
};

/// A transform compiled for one device. Copies share it, any thread may use it, and it may be
/// destroyed with work in flight.
class FFTSMITH_EXPORT Plan {
 public:
  /// Queues the transform behind `wait_for` and returns one event for all of it. Never blocks.
  /// Enqueues that use the plan's own scratch run one after another, on whatever queues.
  Event enqueue(Borrowed<cl_command_queue> queue, Direction direction, const Buffers& buffers,
                const WaitList& wait_for = {}) const;

  /// The same, less the time that a driver takes to make an event: a third of a small transform's.
  void enqueue_without_event(Borrowed<cl_command_queue> queue, Direction direction,
                             const Buffers& buffers, const WaitList& wait_for = {}) const;

  /// For a convolution: turns the filter in `buffers.input` into `buffers.spectrum`, which holds
  /// `outline().spectrum_bytes` in an order that only this plan knows. A plan may have any number
  /// of spectra, each good for any number of enqueues.
  Event enqueue_filter(Borrowed<cl_command_queue> queue, const Buffers& buffers,
                       const WaitList& wait_for = {}) const;

  /// The steps and kernel text of a direction; by default, of the first that was baked.
  [[nodiscard]] const Outline& outline() const;
  [[nodiscard]] const Outline& outline(Direction direction) const;

  [[nodiscard]] const Transform& transform() const;
  [[nodiscard]] std::size_t scratch_bytes() const;

  /// The library's own; no part of the interface.
  struct State;

 private:
  explicit Plan(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

/// Plans, generates and compiles a transform. It uses none of the caller's queues.
FFTSMITH_EXPORT Plan bake(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                          const Transform& transform, const Options& options = {});

/// Bakes for the context and device of a queue.
FFTSMITH_EXPORT Plan bake(Borrowed<cl_command_queue> queue, const Transform& transform,
                          const Options& options = {});

/// What bake() would plan for a device, without compiling or allocating anything.
FFTSMITH_EXPORT Outline outline(Borrowed<cl_device_id> device, const Transform& transform,
                                const Options& options = {});

/// As the device_function() of a profile, within this device's limits.
FFTSMITH_EXPORT DeviceFunction device_function(Borrowed<cl_device_id> device,
                                               const Transform& transform,
                                               const FunctionOptions& function = {},
                                               const Options& options = {});

}  // namespace fftsmith
