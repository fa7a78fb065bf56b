#include "runtime/tuner/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "generator/emit/conversions.hpp"
#include "generator/model/fail.hpp"
#include "generator/tuning/record_set.hpp"
#include "runtime/tuner/device_stopwatch.hpp"

namespace fftsmith {
namespace {

/// A callback that only loads or stores, and leaves the kernel as much local memory as `callback`.
Callback plain_callback(const Callback& callback, const Array& array, bool stores) {
  const bool planar = array.format == Format::planar;
  const std::string type = memory_type(array.type, array.format == Format::interleaved ? 2 : 1);
  const std::string result = stores ? "void" : planar ? type + "2" : type;
  const std::string first = fmt::format("((__global {}*)first)[index]", type);
  const std::string second = fmt::format("((__global {}*)second)[index]", type);

  std::string parameters = fmt::format("__global void* first, {}long index, __global void* data",
                                       planar ? "__global void* second, " : "");
  if (stores) parameters += fmt::format(", {} x", type);
  if (stores && planar) parameters += fmt::format(", {} y", type);
  if (callback.local_bytes > 0) parameters += ", __local void* unused";
  std::string body = stores ? first + " = x" : "return " + first;
  if (planar) {
    body = stores ? fmt::format("{}, {} = y", body, second)
                  : fmt::format("return ({})({}, {})", result, first, second);
  }
  const char* const name = stores ? "plain_store" : "plain_load";
  return {name, fmt::format("{} {}({}) {{ {}; }}", result, name, parameters, body),
          callback.local_bytes};
}

/// Takes random bits of an integer type for values between -1 and 1.
void scale_for_noise(Layout& layout, Scalar type) {
  const double half_range = std::ldexp(1.0, static_cast<int>(8 * scalar_bytes(type) - 1));
  layout.scale = is_integer(type) ? 1 / half_range : 1;
  layout.bias = is_unsigned(type) ? half_range : 0;
}

/// A transform with the same kernels as far as records can tell, but without the user's code, which
/// may need the user's data, and with results that neither vanish nor overflow.
Transform stand_in(Transform transform, const Geometry& geometry) {
  if (auto& load = transform.load_callback) load = plain_callback(*load, geometry.input, false);
  if (auto& store = transform.store_callback) store = plain_callback(*store, geometry.output, true);
  transform.forward_scale = transform.inverse_scale = 1;
  scale_for_noise(transform.input, geometry.input.type);
  scale_for_noise(transform.output, geometry.output.type);
  if (transform.filter) scale_for_noise(transform.filter->layout, geometry.filter.value().type);
  if (transform.output.type && !transform.filter) transform.norm = Norm::ortho;
  return transform;
}

/// Shares the budget among a plan's courses, and tells the user how much is gone.
class Budget {
 public:
  Budget(const Options& options, std::size_t shares) : options_(options), shares_(shares) {}

  /// How much of the present share is gone.
  double spent() {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    const double shares = static_cast<double>(shares_);
    const double whole =
        elapsed.count() < options_.budget_seconds ? elapsed.count() / options_.budget_seconds : 1;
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
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

void check_budget(const Options& options) {
  if (!(options.budget_seconds >= 0)) {
    fail(ErrorCode::invalid_argument, "the budget is {} seconds; it must be 0 or more",
         options.budget_seconds);
  }
}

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
  const std::vector<Course> courses = planner.plan();
  Budget budget(options, courses.size());
  DeviceStopwatch stopwatch(plan.context.get(), plan.device, transform, geometry, profile);
  // Times that are taken under another's profile say nothing of that architecture.
  const std::string architecture = options.profile.empty() ? profile.architecture : "";

  for (const Course& course : courses) {
    for (const Finding& found :
         search(planner, course, stopwatch, [&budget] { return budget.spent(); })) {
      RecordSet::of(*options.tuning)
          .put(make_record(
              within_limits(found.subject, options), found.decision,
              {profile.name, architecture, found.microseconds, found.baseline_microseconds}));
    }
    budget.finish_share();
  }
  return options;
}

}  // namespace fftsmith
