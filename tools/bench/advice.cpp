#include "tools/bench/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <limits>
#include <span>

#include "fftsmith/fftsmith.hpp"
#include "tools/bench/parallel.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/json.hpp"

namespace fftsmith::bench {
namespace {

constexpr std::size_t sizes_for_a_request = 10;
/// A first choice may take this many times as long as the best.
constexpr double tolerance = 1.15;
/// Long enough to hide the wait at the end of a turn.
constexpr double turn_seconds = 0.003;

struct Candidate {
  Advice advice;
  std::optional<Plan> plan{};
  /// For one enqueue, in its best turn.
  double seconds = std::numeric_limits<double>::infinity();
  std::size_t runs_in_a_turn = 1;
};

struct Contest {
  AdviceRequest request;
  /// In the advisor's order.
  std::vector<Candidate> candidates{};

  /// What the advisor means to minimise: the time, which for a crop is weighed by the lost points.
  [[nodiscard]] double score(const Candidate& candidate) const {
    const auto points = [](const Transform& of) {
      return static_cast<double>(tools::checked_product(of.shape));
    };
    const double shrinkage = points(request.transform) / points(candidate.advice.transform);
    return candidate.seconds * (request.crop ? shrinkage * shrinkage : 1);
  }
  [[nodiscard]] const Candidate& best() const {
    return *std::ranges::min_element(candidates, {},
                                     [this](const Candidate& each) { return score(each); });
  }
  [[nodiscard]] double first_over_best() const { return score(candidates.front()) / score(best()); }
  [[nodiscard]] std::string arguments() const {
    return tools::to_arguments({request.transform}) + (request.crop ? " --crop" : "");
  }
};

/// Each core takes the next item when it is free, since items differ widely in their work.
void for_each_on_all_cores(auto& items, const auto& work) {
  std::atomic<std::size_t> next = 0;
  in_parallel(items.size(), least_values_for_a_thread, [&](std::size_t, std::size_t) {
    for (std::size_t item = next++; item < items.size(); item = next++) work(items[item]);
  });
}

void recommend_and_bake(const cl::Context& context, const DeviceInfo& device,
                        std::span<Contest> contests, Options options) {
  options.caller_scratch = true;
  options.only_direction = Direction::forward;
  for_each_on_all_cores(contests, [&](Contest& contest) {
    const SizeSearch search{.count = sizes_for_a_request, .crop = contest.request.crop};
    for (Advice& advice : recommend_sizes(device.id, contest.request.transform, search, options))
      contest.candidates.push_back({std::move(advice)});
  });
  std::vector<Candidate*> all;
  for (Contest& contest : contests) {
    for (Candidate& candidate : contest.candidates) all.push_back(&candidate);
  }
  for_each_on_all_cores(all, [&](Candidate* candidate) {
    candidate->plan = bake(context, device.id, candidate->advice.transform, options);
  });
}

/// The candidates take turns on the same buffers, so that a busy host touches all of them alike.
void race(const cl::Context& context, Contest& contest, std::size_t rounds) {
  const cl::CommandQueue queue(context);
  const auto zeros = [&](std::size_t Outline::*part) {
    std::size_t bytes = 1;
    for (const Candidate& candidate : contest.candidates)
      bytes = std::max(bytes, candidate.plan.value().outline().*part);
    cl::Buffer buffer = tools::allocate(context, bytes);
    queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
    return buffer;
  };
  const cl::Buffer input = zeros(&Outline::input_bytes);
  const cl::Buffer output = zeros(&Outline::output_bytes);
  const cl::Buffer scratch = zeros(&Outline::scratch_bytes);
  const Buffers buffers{.input = input, .output = output, .scratch = scratch};
  queue.finish();

  // The first round only finds the length of a turn.
  for (std::size_t round = 0; round <= rounds; ++round) {
    for (Candidate& candidate : contest.candidates) {
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t run = 0; run < candidate.runs_in_a_turn; ++run)
        candidate.plan.value().enqueue_without_event(queue, Direction::forward, buffers);
      queue.finish();
      const std::chrono::duration<double> turn = std::chrono::steady_clock::now() - start;
      candidate.seconds =
          std::min(candidate.seconds, turn.count() / static_cast<double>(candidate.runs_in_a_turn));
      candidate.runs_in_a_turn =
          static_cast<std::size_t>(std::ceil(turn_seconds / candidate.seconds));
    }
  }
  for (Candidate& candidate : contest.candidates) candidate.plan.reset();
}

tools::Json row_of(const Contest& contest) {
  tools::Json sizes = tools::Json::array();
  const Candidate& first = contest.candidates.front();
  for (const Candidate& candidate : contest.candidates) {
    sizes.push_back(
        {{"shape", candidate.advice.transform.shape},
         {"kernels", candidate.advice.kernels},
         {"seconds", candidate.seconds},
         {"time_over_first", candidate.seconds / first.seconds},
         {"predicted_over_first", first.advice.estimated_speedup.value_or(NAN) /
                                      candidate.advice.estimated_speedup.value_or(NAN)}});
  }
  return {{"request", contest.arguments()},
          {"first_over_best", contest.first_over_best()},
          {"sizes", sizes}};
}

}  // namespace

void run_advice(const Settings& settings) {
  const DeviceInfo device = choose_device(settings.device);
  const cl::Context context{cl::Device(device.id)};
  std::vector<Contest> contests;
  for (AdviceRequest& request : advice_requests(
           settings.requests, settings.seed,
           settings.input_bytes.value_or(tools::usual_input_bytes(device) / 2), device.has_double))
    contests.push_back({std::move(request)});

  const auto show = [&](const auto&... cells) {
    if (!settings.json) fmt::print("{:<58}{:>14}{:>14}{:>17}\n", cells...);
    tools::flush_output();
  };
  if (!settings.json) fmt::print("{}\n\n", device.name);
  show("request", "first choice", "best", "first over best");
  tools::Json report{{"device", device.name}, {"tolerance", tolerance}};
  std::size_t close = 0;
  // Nothing is baked while anything is timed.
  const std::size_t at_once = std::max(std::thread::hardware_concurrency(), 1U);
  for (std::size_t done = 0; done < contests.size(); done += at_once) {
    const auto some = std::span(contests).subspan(done, std::min(at_once, contests.size() - done));
    recommend_and_bake(context, device, some, settings.request.problem.options);
    for (Contest& contest : some) {
      race(context, contest, settings.groups);
      close += contest.first_over_best() <= tolerance ? 1U : 0U;
      report["within_tolerance"] = close;
      report["rows"].push_back(row_of(contest));
      save_json(settings, tools::format_json(report));
      show(contest.arguments(),
           tools::format_shape(contest.candidates.front().advice.transform.shape),
           tools::format_shape(contest.best().advice.transform.shape),
           fmt::format("{:.2f}", contest.first_over_best()));
    }
  }
  if (settings.json) {
    fmt::print("{}", tools::format_json(report));
  } else {
    fmt::print("\nThe first choice is within {:.0f}% of the best for {} of {}.\n",
               100 * (tolerance - 1), close, contests.size());
  }
}

}  // namespace fftsmith::bench
