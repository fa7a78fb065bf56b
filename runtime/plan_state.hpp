#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "fftsmith/plan.hpp"
#include "generator/program.hpp"
#include "runtime/opencl.hpp"
#include "runtime/scratch_order.hpp"

namespace fftsmith {

class ProgramCache;

// A nested type would be exported with its class.
struct __attribute__((visibility("hidden"))) Plan::State {
  Transform transform;
  OwnedContext context;
  OwnedDevice device;
  /// Lets other plans share this one's compiled programs.
  std::shared_ptr<ProgramCache> cache;
  Program program;
  /// For each list, a kernel for each launch, with its tables already set as arguments.
  std::vector<std::vector<OwnedKernel>> kernels;
  std::map<std::string, OwnedMemory> tables;
  OwnedMemory scratch;
  bool accepts_write_only_output = false;
  bool folds_pieces = false;
  /// By list. They hold each kernel's source once for each piece, so they are made on demand.
  std::map<std::size_t, Outline> unfolded_outlines;

  /// Guards the kernels' arguments, `scratch_order` and `unfolded_outlines`.
  std::mutex enqueue_mutex;
  ScratchOrder scratch_order;

  static State& of(const Plan& plan) { return *plan.state_; }

  /// Throws if the direction was not baked.
  [[nodiscard]] std::size_t route_of(Direction direction) const;
};

/// As Plan::enqueue(), or without a direction Plan::enqueue_filter(), with an event for each
/// launch.
std::vector<Event> enqueue_with_events(Plan::State& state, cl_command_queue queue,
                                       std::optional<Direction> direction, const Buffers& buffers);

}  // namespace fftsmith
