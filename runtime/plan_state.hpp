#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "fftsmith/plan.hpp"
#include "generator/program.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

class ProgramCache;

// A nested type would be exported with its class.
struct __attribute__((visibility("hidden"))) Plan::State {
  Transform transform;
  OwnedContext context;
  cl_device_id device = nullptr;
  /// Lets other plans share this one's compiled programs.
  std::shared_ptr<ProgramCache> cache;
  Program program;
  /// For each route, a kernel for each launch, with its tables already set as arguments.
  std::vector<std::vector<OwnedKernel>> kernels;
  std::map<std::string, OwnedMemory> tables;
  OwnedMemory scratch;

  /// Guards the kernels' arguments and the two members below.
  std::mutex enqueue_mutex;
  /// The last enqueue that used `scratch`, and its queue.
  Event scratch_user;
  OwnedQueue scratch_queue;

  /// Throws if the direction was not baked.
  [[nodiscard]] std::size_t route_of(Direction direction) const;
};

/// As Plan::enqueue(), or without a direction Plan::enqueue_filter(), with an event for each
/// launch.
std::vector<Event> enqueue_with_events(Plan::State& state, cl_command_queue queue,
                                       std::optional<Direction> direction, const Buffers& buffers);

}  // namespace fftsmith
