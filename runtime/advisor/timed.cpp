// The advice that comes from timing: among sizes, and among the variants of one size.

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>

#include "fftsmith/error.hpp"
#include "runtime/advisor/candidates.hpp"
#include "runtime/advisor/estimator.hpp"
#include "runtime/driver/opencl.hpp"
#include "runtime/tuner/workspace.hpp"

namespace fftsmith {
namespace advisor {
namespace {

/// Long enough to hide the wait at the end of a turn.
constexpr double turn_seconds = 0.005;
constexpr int most_rounds = 7;
/// After the second round, none begins later than this.
constexpr double race_seconds = 2;
constexpr double baking_share_of_progress = 0.9;

struct Runner {
  Plan plan;
  Direction direction;
  double bake_seconds;
  /// For one enqueue.
  double best_seconds = std::numeric_limits<double>::infinity();
  std::size_t runs_in_a_turn = 1;
};

Runner baked(const driver::opencl::Device& device, const Advice& entrant, Options options) {
  options.only_direction = entrant.direction;
  options.caller_scratch = true;
  const auto start = Clock::now();
  return {bake(device.context, device, entrant.transform, options), entrant.direction,
          seconds_since(start)};
}

/// The seconds for each of `runs` enqueues, issued back to back. The buffers' zeros stay finite
/// however often they are transformed.
double seconds_each(Workspace& space, const Runner& runner, std::size_t runs) {
  const auto& queue = static_cast<const driver::opencl::Queue&>(*space.queue);
  const Buffers buffers = space.buffers_for(Plan::State::of(runner.plan));
  queue.finish();
  const auto start = Clock::now();
  for (std::size_t run = 0; run < runs; ++run)
    runner.plan.enqueue_without_event(queue, runner.direction, buffers);
  queue.finish();
  return seconds_since(start) / static_cast<double>(runs);
}

/// Turns spread the device's moods over all runners alike, and the best turn counts.
void run_in_turns(Workspace& space, std::vector<Runner>& runners) {
  const auto start = Clock::now();
  for (int round = 0; round < 2 || (round < most_rounds && seconds_since(start) < race_seconds);
       ++round) {
    for (Runner& runner : runners) {
      runner.best_seconds =
          std::min(runner.best_seconds, seconds_each(space, runner, runner.runs_in_a_turn));
      runner.runs_in_a_turn =
          static_cast<std::size_t>(std::ceil(turn_seconds / runner.best_seconds));
    }
  }
}

/// Bakes the entrants, runs them in turns on the same buffers, and fills in their timings.
void race(cl_context context, cl_device_id id, std::vector<Advice>& entrants,
          const Options& options) {
  const auto device = std::make_shared<driver::opencl::Device>(context, id);
  Workspace space{*device, device->own_queue(false)};
  std::vector<Runner> runners;
  for (const Advice& entrant : entrants) {
    // A measuring bake reports too, so that the caller can end it.
    Options baking = options;
    baking.progress = [&, before = static_cast<double>(runners.size())](double share) {
      if (!options.progress) return;
      options.progress(baking_share_of_progress * (before + share) /
                       static_cast<double>(entrants.size()));
    };
    Runner& runner = runners.emplace_back(baked(*device, entrant, baking));
    // Some drivers finish compiling at the first launch.
    runner.bake_seconds += seconds_each(space, runner, 1);
    baking.progress(1);
  }
  run_in_turns(space, runners);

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

template <class Value>
std::vector<Value> values_of(const std::optional<Value>& chosen, Value first, Value second) {
  if (chosen || first == second) return {chosen.value_or(first)};
  return {first, second};
}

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
        for (const auto batch : values_of(variants.batch, std::size_t{1}, full_batch))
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
  const DeviceProfile profile = driver::opencl::profile_of(device);
  const std::size_t full_batch =
      filling_batch(shape, profile, driver::opencl::identity_of(device).is_gpu);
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
  advisor::race(context.get(), device.get(), sizes, options);
  std::ranges::stable_sort(sizes, {}, [&](const Advice& size) {
    return advisor::demerit(advisor::seconds_of(size), size.transform, transform, search.crop);
  });
  return sizes;
}

std::vector<Advice> benchmark_variants(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                                       const std::vector<std::size_t>& shape,
                                       const VariantSearch& search, const Options& options) {
  std::vector<Advice> timed = advisor::possible_variants(shape, search, device.get(), options);
  advisor::race(context.get(), device.get(), timed, options);
  std::ranges::stable_sort(timed, {}, advisor::seconds_of);
  return timed;
}

}  // namespace fftsmith
