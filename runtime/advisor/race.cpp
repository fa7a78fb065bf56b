#include "runtime/advisor/race.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>

#include "fftsmith/plan.hpp"
#include "runtime/advisor/estimator.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith::advisor {
namespace {

/// Long enough to hide the wait at the end of a turn.
constexpr double turn_seconds = 0.005;
constexpr int most_rounds = 7;
/// After the second round, none begins later than this.
constexpr double race_seconds = 2;
constexpr double baking_share_of_progress = 0.9;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Runner {
  Plan plan;
  Direction direction;
  double bake_seconds;
  /// For one enqueue.
  double best_seconds = std::numeric_limits<double>::infinity();
  std::size_t runs_in_a_turn = 1;
};

Runner baked(cl_context context, cl_device_id device, const Advice& entrant, Options options) {
  options.only_direction = entrant.direction;
  options.caller_scratch = true;
  options.progress = nullptr;
  const Stopwatch watch;
  return {bake(context, device, entrant.transform, options), entrant.direction, watch.seconds()};
}

/// A queue, and buffers that grow to suit every plan. They hold zeros, which stay finite however
/// often they are transformed.
class Track {
 public:
  Track(cl_context context, cl_device_id device)
      : context_(context),
        queue_(create<OwnedQueue>("create a queue", clCreateCommandQueue, context, device,
                                  cl_command_queue_properties{0})) {}

  /// The seconds for each of `runs` enqueues, issued back to back.
  double time(const Runner& runner, std::size_t runs) {
    const Buffers buffers = buffers_for(runner.plan);
    check(clFinish(queue_.get()), "clear a buffer");
    const Stopwatch watch;
    for (std::size_t run = 0; run < runs; ++run)
      runner.plan.enqueue_without_event(queue_, runner.direction, buffers);
    check(clFinish(queue_.get()), "complete the transform");
    return watch.seconds() / static_cast<double>(runs);
  }

 private:
  Buffers buffers_for(const Plan& plan) {
    const Transform& transform = plan.transform();
    const DataSize data(transform);
    return {.input = grown(input_, data.input),
            .output = grown(output_, data.output),
            .input_imag = grown(input_imag_, transform.input.planar ? data.input : 0),
            .output_imag = grown(output_imag_, transform.output.planar ? data.output : 0),
            .scratch = grown(scratch_, plan.scratch_bytes())};
  }

  cl_mem grown(GrowingBuffer& buffer, std::size_t bytes) {
    if (buffer.reserve(context_, bytes)) {
      const std::array<std::byte, GrowingBuffer::unit> zeros{};
      check(clEnqueueFillBuffer(queue_.get(), buffer.get(), zeros.data(), zeros.size(), 0,
                                buffer.bytes(), 0, nullptr, nullptr),
            "clear a buffer");
    }
    return bytes > 0 ? buffer.get() : nullptr;
  }

  cl_context context_;
  OwnedQueue queue_;
  GrowingBuffer input_, output_, input_imag_, output_imag_, scratch_;
};

/// Turns spread the device's moods over all runners alike, and the best turn counts.
void run_in_turns(Track& track, std::vector<Runner>& runners) {
  const Stopwatch watch;
  for (int round = 0; round < 2 || (round < most_rounds && watch.seconds() < race_seconds);
       ++round) {
    for (Runner& runner : runners) {
      runner.best_seconds =
          std::min(runner.best_seconds, track.time(runner, runner.runs_in_a_turn));
      runner.runs_in_a_turn =
          static_cast<std::size_t>(std::ceil(turn_seconds / runner.best_seconds));
    }
  }
}

}  // namespace

void race(cl_context context, cl_device_id device, std::vector<Advice>& entrants,
          const Options& options) {
  Track track(context, device);
  std::vector<Runner> runners;
  for (const Advice& entrant : entrants) {
    Runner& runner = runners.emplace_back(baked(context, device, entrant, options));
    // Some drivers finish compiling at the first launch.
    runner.bake_seconds += track.time(runner, 1);
    if (options.progress) {
      options.progress(baking_share_of_progress * static_cast<double>(runners.size()) /
                       static_cast<double>(entrants.size()));
    }
  }
  run_in_turns(track, runners);

  for (std::size_t i = 0; i < entrants.size(); ++i) {
    Advice& entrant = entrants[i];
    // The driver's limits, or a measuring effort, may have led to another plan than was estimated.
    const Outline& outline = runners[i].plan.outline();
    entrant.kernels = outline.steps.size();
    entrant.scratch_bytes = outline.scratch_bytes;
    entrant.memory_bytes =
        DataSize(entrant.transform).total + outline.scratch_bytes + outline.table_bytes;
    entrant.timing = {runners[i].bake_seconds,
                      runners[i].best_seconds / static_cast<double>(entrant.transform.batch)};
  }
  if (options.progress) options.progress(1);
}

}  // namespace fftsmith::advisor
