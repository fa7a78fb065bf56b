// The advice that comes from timing: among sizes, and among the variants of one size.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <limits>

#include "fftsmith/error.hpp"
#include "fftsmith/plan.hpp"
#include "runtime/advisor/candidates.hpp"
#include "runtime/advisor/estimator.hpp"
#include "runtime/driver/driver.hpp"

namespace fftsmith {
namespace advisor {
namespace {

template <class Value>
std::vector<Value> values_of(const std::optional<Value>& chosen, Value first, Value second) {
  if (chosen || first == second) return {chosen.value_or(first)};
  return {first, second};
}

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

Runner baked(const driver::Device& device, const Advice& entrant, Options options) {
  options.only_direction = entrant.direction;
  options.caller_scratch = true;
  options.progress = nullptr;
  const Stopwatch watch;
  return {bake(device.context, device, entrant.transform, options), entrant.direction,
          watch.seconds()};
}

/// A queue, and buffers that grow to suit every plan. They hold zeros, which stay finite however
/// often they are transformed.
class Track {
 public:
  explicit Track(const driver::Device& device)
      : context_(device.context), queue_(device.new_queue()) {}

  /// The seconds for each of `runs` enqueues, issued back to back.
  double time(const Runner& runner, std::size_t runs) {
    const Buffers buffers = buffers_for(runner.plan);
    queue_.finish();
    const Stopwatch watch;
    for (std::size_t run = 0; run < runs; ++run)
      runner.plan.enqueue_without_event(queue_, runner.direction, buffers);
    queue_.finish();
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

  cl_mem grown(driver::GrowingBuffer& buffer, std::size_t bytes) {
    if (buffer.reserve(context_, bytes)) queue_.clear(buffer);
    return bytes > 0 ? buffer.get() : nullptr;
  }

  driver::Context context_;
  driver::Queue queue_;
  driver::GrowingBuffer input_, output_, input_imag_, output_imag_, scratch_;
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

/// Bakes the entrants, runs them in turns on the same buffers, and fills in their timings.
void race(const driver::Device& device, std::vector<Advice>& entrants, const Options& options) {
  Track track(device);
  std::vector<Runner> runners;
  for (const Advice& entrant : entrants) {
    Runner& runner = runners.emplace_back(baked(device, entrant, options));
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
    describe(entrant, runners[i].plan.outline());
    entrant.timing = {runners[i].bake_seconds,
                      runners[i].best_seconds / static_cast<double>(entrant.transform.batch)};
  }
  if (options.progress) options.progress(1);
}

double seconds_of(const Advice& timed) { return timed.timing.value_or(Advice::Timing{}).seconds; }

/// Enough transforms to keep every compute unit busy, and to overflow the device's caches.
std::size_t filling_batch(const Shape& shape, const DeviceProfile& device, bool is_gpu) {
  const Int mebibytes = is_gpu ? 256 : 32;
  const Int bytes = std::min(mebibytes << 20, device.max_buffer_bytes / 4);
  const double each = std::max(points_of(shape), 1.0) * 2 * sizeof(float);
  return static_cast<std::size_t>(std::max(as_real(bytes) / each, 1.0));
}

std::vector<Transform> transforms_of(const Shape& shape, const VariantSearch& variants,
                                     Direction direction, std::size_t full_batch) {
  const Kind real_kind =
      direction == Direction::forward ? Kind::real_to_complex : Kind::complex_to_real;
  std::vector<Transform> transforms;
  for (const auto precision : values_of(variants.precision, Precision::float32, Precision::float64))
    for (const bool real : values_of(variants.real, false, true))
      for (const auto placement :
           values_of(variants.placement, Placement::out_of_place, Placement::in_place))
        for (const auto batch : values_of(variants.batch, {1}, full_batch))
          transforms.push_back({.shape = shape,
                                .batch = batch,
                                .kind = real ? real_kind : Kind::complex,
                                .precision = precision,
                                .placement = placement});
  return transforms;
}

/// If the device can hold none, throws what is wrong with the first.
std::vector<Advice> possible_variants(const Shape& shape, const VariantSearch& variants,
                                      cl_device_id device, Options options) {
  const DeviceProfile profile = driver::profile_of(device);
  const std::size_t full_batch = filling_batch(shape, profile, driver::identity_of(device).is_gpu);
  std::vector<Advice> possible;
  std::exception_ptr first_refusal;
  for (const Direction direction :
       values_of(variants.direction ? variants.direction : options.only_direction,
                 Direction::forward, Direction::inverse)) {
    options.only_direction = direction;
    const Estimator estimator(profile, options);
    for (const Transform& transform : transforms_of(shape, variants, direction, full_batch)) {
      try {
        possible.push_back(estimator.estimate(transform).advice);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::does_not_fit && error.code() != ErrorCode::no_double) throw;
        if (!first_refusal) first_refusal = std::current_exception();
      }
    }
  }
  if (possible.empty()) std::rethrow_exception(first_refusal);
  return possible;
}

}  // namespace
}  // namespace advisor

std::vector<Advice> find_sizes(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                               const Transform& transform, const SizeSearch& search,
                               const Options& options) {
  std::vector<Advice> sizes = recommend_sizes(device, transform, search, options);
  advisor::race({context.get(), device.get()}, sizes, options);
  std::ranges::stable_sort(sizes, {}, [&](const Advice& size) {
    return advisor::demerit(advisor::seconds_of(size), size.transform, transform, search.crop);
  });
  return sizes;
}

std::vector<Advice> benchmark_variants(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                                       const std::vector<std::size_t>& shape,
                                       const VariantSearch& search, const Options& options) {
  std::vector<Advice> timed = advisor::possible_variants(shape, search, device.get(), options);
  advisor::race({context.get(), device.get()}, timed, options);
  std::ranges::stable_sort(timed, {}, advisor::seconds_of);
  return timed;
}

}  // namespace fftsmith
