#include "tools/bench/waits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "tools/common/arithmetic.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/json.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::bench {
namespace {

/// Frames of speech, as a stream delivers them.
std::vector<Transform> batches() {
  std::vector<Transform> all;
  for (const std::size_t batch :
       {100U, 3000U, 137U, 2048U, 250U, 1499U, 333U, 1024U, 480U, 2777U, 640U, 901U})
    all.push_back({.shape = {400}, .batch = batch, .kind = Kind::real_to_complex});
  return all;
}

std::size_t next_prime(std::size_t n) {
  for (std::size_t divisor = 2; divisor * divisor <= n; ++divisor) {
    if (n % divisor == 0) return next_prime(n + 1);
  }
  return n;
}

/// Clips of 1,000 to 200,000 samples in even ratios. In turn they are as they come, real and prime.
std::vector<Transform> lengths() {
  constexpr int count = 30;
  std::vector<Transform> all;
  for (int i = 0; i < count; ++i) {
    const auto length =
        static_cast<std::size_t>(std::lround(1000 * std::pow(200, i / (count - 1.0))));
    all.push_back({.shape = {i % 3 == 1 ? next_prime(length) : length},
                   .kind = i % 3 == 2 ? Kind::real_to_complex : Kind::complex});
  }
  return all;
}

/// In seconds, for each problem.
struct Waits {
  std::vector<double> bakes;
  /// From the start of the bake to the end of the first transform.
  std::vector<double> results;

  [[nodiscard]] double total() const { return std::reduce(results.begin(), results.end()); }
  [[nodiscard]] double median_later_bake() const {
    return tools::median({bakes.begin() + 1, bakes.end()}).value();
  }
  [[nodiscard]] double longest_later_bake() const {
    return *std::max_element(bakes.begin() + 1, bakes.end());
  }
};

/// Each plan lives until the next has been baked.
Waits measure_waits(const DeviceInfo& device, const std::vector<Transform>& transforms,
                    const Options& options) {
  using Clock = std::chrono::steady_clock;
  const cl::Context context{cl::Device(device.id)};
  const cl::CommandQueue queue(context);
  std::optional<Plan> last;
  Waits waits;
  for (const Transform& transform : transforms) {
    const Problem problem{transform, options};
    verify::Trial trial(context, problem);
    const Clock::time_point start = Clock::now();
    const auto seconds = [&] {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    const Plan plan = bake(queue, transform, options);
    waits.bakes.push_back(seconds());
    plan.enqueue(queue, Direction::forward, trial.buffers()).wait();
    waits.results.push_back(seconds());
    if (const verify::Verdict verdict = trial.judge(queue, Direction::forward); !verdict.passed())
      throw std::runtime_error(fmt::format("{}: {}", describe(problem), verdict.faults.front()));
    last = plan;
  }
  return waits;
}

}  // namespace

void run_waits(const Settings& settings) {
  const DeviceInfo device = choose_device(settings.device);
  tools::Json report{{"device", device.name}};
  std::string table = fmt::format(
      "{}\nMilliseconds; later bakes are all but the first.\n\n{:<26}{:>14}{:>14}{:>20}{:>20}\n",
      device.name, "", "first result", "all results", "median later bake", "longest later bake");
  for (const auto& [name, title, transforms] :
       {std::tuple("lengths", "30 lengths up to 200,000", lengths()),
        std::tuple("batches", "12 batches of 400 reals", batches())}) {
    const Waits waits = measure_waits(device, transforms, settings.request.problem.options);
    report[name] = {{"bake_seconds", waits.bakes}, {"first_result_seconds", waits.results}};
    table += fmt::format("{:<26}{:14.1f}{:14.1f}{:20.2f}{:20.2f}\n", title,
                         1e3 * waits.results.front(), 1e3 * waits.total(),
                         1e3 * waits.median_later_bake(), 1e3 * waits.longest_later_bake());
  }
  fmt::print("{}", settings.json ? tools::format_json(report) : table);
}

}  // namespace fftsmith::bench
