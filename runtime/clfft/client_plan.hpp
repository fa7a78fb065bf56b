#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <optional>

#include "recipe.hpp"
#include "runtime/driver/scratch_order.hpp"
#include "settings.hpp"

namespace fftsmith::clfft {

/// A callback as the caller gave it. The strings stay the caller's, and are read at each bake.
struct CallbackReference {
  const char* name = nullptr;
  const char* source = nullptr;
  std::size_t local_bytes = 0;
  cl_mem data = nullptr;
};

/// The memory arguments of clfftEnqueueTransform.
struct CallerBuffers {
  const cl_mem* inputs;
  const cl_mem* outputs;
  cl_mem temporary;
};

/// What a handle stands for: settings, and once baked the native plan that carries them out.
/// Hold mutex() around any other call.
class ClientPlan {
 public:
  ClientPlan(clfftPlanHandle handle, cl_context context, Settings settings);

  std::mutex& mutex() { return mutex_; }
  [[nodiscard]] const driver::opencl::Context& context() const { return context_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// Un-bakes the plan and hands out its settings for a change.
  Settings& edit();
  void set_callback(clfftCallbackType type, const CallbackReference& callback);

  /// Looks at `queues` only if the plan is unbaked.
  void bake(const cl_command_queue* queues);
  [[nodiscard]] std::size_t temporary_bytes();
  /// Unless `wants_event`, the event may be null.
  Event enqueue(cl_command_queue queue, clfftDirection direction, const CallerBuffers& caller,
                const WaitList& wait_for, bool wants_event);

 private:
  struct Baked {
    Recipe recipe;
    Plan plan;
    /// For an out-of-place plan that is given one buffer as both sides.
    std::optional<Plan> in_place_twin{};
    bool callbacks_changed = false;
    /// For a caller that supplies no temporary buffer. It is allocated on first use.
    driver::GrowingBuffer scratch{};
    driver::opencl::ScratchOrder scratch_order{};
  };

  [[nodiscard]] cl_device_id device_of(cl_command_queue queue) const;
  Baked& bake_for(cl_device_id device);
  /// The baked state, brought up to date with callbacks that were set since.
  Baked& baked();
  static const Plan& in_place_twin(Baked& baked);
  Event enqueue_in_own_scratch(Baked& baked, const Plan& plan, const driver::opencl::Queue& queue,
                               Direction direction, Buffers buffers, WaitList wait_for) const;
  [[nodiscard]] Buffers to_buffers(const CallerBuffers& caller) const;

  std::mutex mutex_;
  clfftPlanHandle handle_;
  driver::opencl::Context context_;
  Settings settings_;
  /// By clfftCallbackType.
  std::array<CallbackReference, 2> callbacks_{};
  std::optional<Baked> baked_;
};

}  // namespace fftsmith::clfft
