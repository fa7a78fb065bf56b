#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "fftsmith/cuda.hpp"
#include "generator/program.hpp"
#include "runtime/caches/program_cache.hpp"

namespace fftsmith {

/// By key and type: one key may have narrow entries in one plan and wide ones in another.
using TableName = std::pair<std::string, std::string>;
using DeviceTables = std::map<TableName, driver::Memory>;

// A nested type would be exported with its class.
struct FFTSMITH_HIDDEN Plan::State {
  State(const driver::Device& for_device, Transform of_transform,
        std::shared_ptr<ProgramCache> programs)
      : transform(std::move(of_transform)),
        device(for_device.shared_from_this()),
        cache(std::move(programs)) {}

  Transform transform;
  driver::SharedDevice device;
  /// Lets other plans share this one's compiled programs.
  std::shared_ptr<ProgramCache> cache;
  Program program;
  /// What the program was planned for, within the limits that its compiled kernels allow.
  DeviceProfile profile;
  /// For each list, a kernel for each launch, with its tables already set as arguments.
  std::vector<std::vector<std::unique_ptr<driver::Kernel>>> kernels;
  DeviceTables tables;
  bool accepts_write_only_output = false;
  bool folds_pieces = false;
  /// By list. They hold each kernel's source once for each piece, so they are made on demand.
  std::map<std::size_t, Outline> unfolded_outlines;

  /// For Effort::adaptive: starts the build of a successor, once the cycles of the enqueues so far
  /// have come to `cycles_to_repay`.
  std::function<void()> outgrown;
  double cycles_to_repay = 0;
  /// Takes the later enqueues. It is set once, and before `has_successor`.
  std::shared_ptr<State> successor;
  std::atomic<bool> has_successor = false;

  /// Guards the kernels' arguments, `scratch`, `counters`, `unfolded_outlines` and
  /// `cycles_to_repay`.
  std::mutex enqueue_mutex;
  std::unique_ptr<driver::Pool> scratch;
  std::unique_ptr<driver::Pool> counters;

  static State& of(const Plan& plan) { return *plan.state_; }
  static const std::shared_ptr<State>& owner_of(const cuda::Plan& plan) {
    return plan.shared_.state_;
  }
  static Plan as_plan(std::shared_ptr<State> state) { return Plan(std::move(state)); }

  [[nodiscard]] State& current() { return has_successor ? *successor : *this; }
  /// That of the first direction, with its pieces folded.
  [[nodiscard]] const Outline& outline() const { return program.lists.front().outline; }
  /// Throws if the direction was not baked.
  [[nodiscard]] std::size_t list_of(Direction direction) const;
};

/// Launches each kernel that can with no members, and waits. Drivers put off work until a first
/// launch: pocl most of its compiling, and others the loading of code and tables.
void warm_up(Plan::State& state);

/// Runs the first list on one member, with no checks, and waits.
void run_once(const Plan::State& state, cl_mem input, cl_mem output);

/// As Plan::enqueue(), or without a direction Plan::enqueue_filter(), on a timed queue.
driver::Timings enqueue_timed(Plan::State& state, const driver::Queue& queue,
                              std::optional<Direction> direction, const Buffers& buffers);

}  // namespace fftsmith
