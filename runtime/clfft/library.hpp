#pragma once

#include <atomic>
#include <concepts>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "client_plan.hpp"
#include "recipe.hpp"
#include "runtime/caches/recent.hpp"
#include "status.hpp"

namespace fftsmith::clfft {

/// The state that clFFT keeps for a whole process: handles, compiled programs and flags.
class Library {
 public:
  void set_up(const clfftSetupData* data);
  void tear_down();
  [[nodiscard]] bool avoids_scratch() const { return avoids_scratch_; }

  clfftPlanHandle create(cl_context context, Settings settings);
  [[nodiscard]] std::shared_ptr<ClientPlan> find(clfftPlanHandle handle);
  void destroy(clfftPlanHandle handle);
  clfftPlanHandle fresh_number() { return next_number_++; }

  /// The native plan for a recipe. Recent ones outlive their handles, because clFFT's clients
  /// count on a second bake of a shape being cheap. `handle` numbers the dump of a new one.
  Plan compiled(const Recipe& recipe, clfftPlanHandle handle);

 private:
  std::string cache_directory();
  /// Writes each program to the working directory, as clfft.kernel.<Kind><number>.cl. The first
  /// takes the plan's handle as its number, and the others a fresh one.
  void dump_programs(const Plan& plan, clfftPlanHandle handle);

  std::atomic<bool> dumps_programs_ = false;
  std::atomic<bool> avoids_scratch_ = false;
  std::atomic<clfftPlanHandle> next_number_ = 1;

  std::mutex mutex_;
  std::string cache_directory_;
  std::unordered_map<clfftPlanHandle, std::shared_ptr<ClientPlan>> plans_;
  /// Each holds its twiddle tables on the device, so their number is bounded.
  Recent<Plan, Recipe> compiled_{32};
};

Library& library();

/// Runs the body of an exported function on the plan behind a handle, under that plan's lock.
clfftStatus with_plan(clfftPlanHandle handle, const std::invocable<ClientPlan&> auto& body) {
  return guarded([&] {
    const std::shared_ptr<ClientPlan> plan = library().find(handle);
    const std::scoped_lock lock(plan->mutex());
    body(*plan);
  });
}

}  // namespace fftsmith::clfft
