#include "runtime/tuner/device_stopwatch.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <shared_mutex>
#include <thread>

#include "generator/model/fail.hpp"
#include "os/process.hpp"

namespace fftsmith {
namespace {

/// Short transforms run until they have taken this long together, or this often.
constexpr double run_microseconds = 1000;
constexpr int most_runs = 24;

/// Keeps other tuners from disturbing a timing: those of this process, and of any other that locks
/// the same path.
class TimingLock {
 public:
  /// It is exclusive to use the device, and shared to compile on the cores that are timed.
  TimingLock(const std::string& path, os::Sharing sharing) {
    static std::shared_mutex mutex;
    if (sharing == os::Sharing::exclusive) {
      alone_ = std::unique_lock(mutex);
    } else {
      shared_ = std::shared_lock(mutex);
    }
    if (!path.empty()) file_.emplace(path, sharing);
  }

 private:
  std::unique_lock<std::shared_mutex> alone_;
  std::shared_lock<std::shared_mutex> shared_;
  std::optional<os::FileLock> file_;
};

/// From the start of one launch to the end of another; never 0, whatever the timer's resolution.
double microseconds_between(const driver::Timing& first, const driver::Timing& last) {
  return as_real(std::max<Int>(first.nanoseconds_to(last), 1)) / 1000;
}

}  // namespace

DeviceStopwatch::DeviceStopwatch(const driver::Device& device, const Transform& transform,
                                 const Geometry& geometry, const DeviceProfile& profile)
    : device_(device),
      transform_(transform),
      geometry_(geometry),
      profile_(profile),
      lock_path_(os::variable("FFTSMITH_TUNING_LOCK")) {
  if (!lock_path_.empty() && !os::open(lock_path_, os::Mode::read) && errno != EISDIR) {
    fail(ErrorCode::invalid_argument,
         "FFTSMITH_TUNING_LOCK is {:?}; it must name a file that exists and can be read",
         lock_path_);
  }
  if (const std::string path = os::variable("FFTSMITH_TUNING_LOG"); !path.empty()) {
    log_.open(path, std::ios::app);
    if (!log_) fail(ErrorCode::invalid_argument, "cannot write FFTSMITH_TUNING_LOG, {:?}", path);
    log_ << print_trial_heading(profile, device.identity.device) + "\n" << std::flush;
  }
  std::optional<TimingLock> timing_lock;
  if (device.identity.is_cpu) timing_lock.emplace(lock_path_, os::Sharing::shared);
  probe_ = std::make_unique<Probe>(device, transform, geometry);
}

std::size_t DeviceStopwatch::width() const {
  // Wider rounds would gain little from the driver, and learn later from their results.
  return device_.traits.builds_in_parallel ? std::clamp(std::thread::hardware_concurrency(), 1U, 4U)
                                           : 1;
}

PipelineTiming DeviceStopwatch::start(const Pipeline& baseline) {
  const Trial trial = build(baseline);
  const TimingLock timing_lock(lock_path_, os::Sharing::exclusive);
  reference_ = probe_->digest(*trial);
  usual_microseconds_ = 0;
  usual_microseconds_ = time(*trial, baseline, 1).total;
  // An idle device takes a while to raise its clocks.
  const auto warm_ups =
      static_cast<int>(10 * run_microseconds / std::max(usual_microseconds_, run_microseconds));
  for (int round = 0; round < warm_ups; ++round) time(*trial, baseline, 1);
  PipelineTiming timing = time(*trial, baseline, 3);
  log(baseline, timing);
  return timing;
}

std::vector<std::optional<PipelineTiming>> DeviceStopwatch::try_out(
    const std::vector<Pipeline>& pipelines) {
  std::vector<std::future<Trial>> trials(pipelines.size());
  for (std::size_t i = 0; i < pipelines.size(); ++i)
    trials[i] = std::async(build_policy(device_), [&, i] { return build(pipelines[i]); });
  for (const std::future<Trial>& trial : trials) trial.wait();

  std::vector<std::optional<PipelineTiming>> timings(pipelines.size());
  const TimingLock timing_lock(lock_path_, os::Sharing::exclusive);
  for (std::size_t i = 0; i < pipelines.size(); ++i) {
    try {
      const Trial trial = trials[i].get();
      if (reference_.vouches_for(probe_->digest(*trial)))
        timings[i] = time(*trial, pipelines[i], 3);
      log(pipelines[i], timings[i], "its results differ from the baseline's");
    } catch (const Error& error) {
      log(pipelines[i], {}, error.what());
    }
  }
  return timings;
}

std::vector<std::pair<PipelineTiming, PipelineTiming>> DeviceStopwatch::compare(
    const Pipeline& one, const Pipeline& other, int rounds) {
  const Trial first = build(one);
  const Trial second = build(other);
  const TimingLock timing_lock(lock_path_, os::Sharing::exclusive);
  std::vector<std::pair<PipelineTiming, PipelineTiming>> pairs(as_size(rounds));
  bool swapped = false;
  for (auto& [of_first, of_second] : pairs) {
    if (swapped) of_second = time(*second, other, 2);
    of_first = time(*first, one, 2);
    if (!swapped) of_second = time(*second, other, 2);
    swapped = !swapped;
  }
  return pairs;
}

DeviceStopwatch::Trial DeviceStopwatch::build(const Pipeline& pipeline) {
  std::optional<TimingLock> timing_lock;
  if (device_.identity.is_cpu) timing_lock.emplace(lock_path_, os::Sharing::shared);
  auto trial = std::make_shared<Plan::State>(device_, transform_, programs_);
  trial->program = program_of(transform_, geometry_, profile_, {pipeline});
  if (DeviceProfile limits = profile_; !compile_kernels(*trial, limits))
    fail(ErrorCode::does_not_fit, "the compiled kernels allow less than was planned");
  const std::lock_guard lock(tables_mutex_);
  bind_tables(*trial, tables_);
  return trial;
}

PipelineTiming DeviceStopwatch::time(Plan::State& trial, const Pipeline& pipeline, int least_runs) {
  const double fitting = usual_microseconds_ > 0 ? run_microseconds / usual_microseconds_ : 0;
  const bool is_slow = usual_microseconds_ > 100 * run_microseconds;
  const int runs =
      is_slow ? 1 : std::max(static_cast<int>(std::min<double>(fitting, most_runs)), least_runs);
  std::vector<driver::Timings> events(as_size(runs));
  for (driver::Timings& run : events) run = probe_->enqueue(trial);
  events.back().back()->wait();

  constexpr double never = std::numeric_limits<double>::infinity();
  PipelineTiming timing{never, std::vector(pipeline.solution.steps.size(), never)};
  for (const driver::Timings& run : events) {
    timing.total = std::min(timing.total, microseconds_between(*run.front(), *run.back()));
    for (std::size_t step = 0; step < timing.steps.size(); ++step)
      timing.steps[step] =
          std::min(timing.steps[step], microseconds_between(*run[step], *run[step]));
  }
  return timing;
}

/// The caller holds the lock, so lines from several processes don't mix.
void DeviceStopwatch::log(const Pipeline& pipeline, const std::optional<PipelineTiming>& timing,
                          const std::string& failure) {
  for (std::size_t step = 0; log_.is_open() && step < pipeline.solution.steps.size(); ++step) {
    const auto* kernel = std::get_if<FftKernel>(&pipeline.solution.steps[step]);
    if (kernel == nullptr) continue;
    const std::string identity = print_trial(*kernel, profile_, 0.0);
    if (timed_kernels_.contains(identity)) continue;
    if (timing) timed_kernels_.insert(identity);
    const Outcome outcome = timing ? Outcome(timing->steps[step]) : failure;
    log_ << print_trial(*kernel, profile_, outcome) << '\n';
  }
  if (log_.is_open()) log_.flush();
}

}  // namespace fftsmith
