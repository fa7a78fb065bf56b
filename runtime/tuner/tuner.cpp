#include "runtime/tuner/tuner.hpp"

#include <algorithm>

#include "generator/tuning/record_set.hpp"
#include "runtime/tuner/device_stopwatch.hpp"
#include "runtime/tuner/stand_in.hpp"

namespace fftsmith {
namespace {

/// Shares the budget among a plan's pipelines, and tells the user how much is gone.
class Budget {
 public:
  Budget(const Options& options, std::size_t shares) : options_(options), shares_(shares) {}

  /// How much of the present share is gone.
  double spent() {
    const double elapsed = seconds_since(start_);
    const double shares = static_cast<double>(shares_);
    const double whole = elapsed < options_.budget_seconds ? elapsed / options_.budget_seconds : 1;
    report(std::min(whole, 0.99));
    return whole * shares - static_cast<double>(finished_);
  }

  void finish_share() {
    if (++finished_ == shares_) report(1);
  }

 private:
  void report(double done) const {
    if (options_.progress) options_.progress(done);
  }

  const Options& options_;
  std::size_t shares_;
  std::size_t finished_ = 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Options tuned(const Plan::State& plan, const DeviceProfile& profile, Options options) {
  if (plan.program.geometry.axes.empty()) {
    // A conversion has nothing to vary.
    if (options.progress) options.progress(1);
    return options;
  }
  if (!options.tuning) options.tuning = std::make_shared<Tuning>();
  const Transform transform = stand_in(plan.transform, plan.program.geometry);
  const Geometry geometry = validate(transform);
  TunedPlanner planner(transform, geometry, profile, options);
  const std::vector<Pipeline> pipelines = planner.plan();
  Budget budget(options, pipelines.size());
  DeviceStopwatch stopwatch(*plan.device, transform, geometry, profile);
  // Times that are taken under another's profile say nothing of that architecture.
  const std::string architecture = options.profile.empty() ? profile.architecture : "";

  for (const Pipeline& pipeline : pipelines) {
    for (const Finding& found :
         search(planner, pipeline, stopwatch, [&budget] { return budget.spent(); })) {
      RecordSet::of(*options.tuning)
          .put(make_record(
              within_limits(found.key, options), found.decision,
              {profile.name, architecture, found.microseconds, found.baseline_microseconds}));
    }
    budget.finish_share();
  }
  return options;
}

}  // namespace fftsmith
