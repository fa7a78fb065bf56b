#include "library.hpp"

#include <algorithm>
#include <cstdlib>

#include "dump.hpp"
#include "runtime/leniency.hpp"

namespace fftsmith::clfft {
namespace {

// Each holds its twiddle tables on the device, so their number is bounded.
constexpr std::size_t max_compiled_plans = 32;

}  // namespace

Library& library() {
  // Never destroyed: at exit the OpenCL driver may be gone, and clients' destructors may yet call.
  static auto* const instance = new Library;
  return *instance;
}

void Library::set_up(const clfftSetupData* data) {
  avoids_scratch_ = std::getenv("CLFFT_REQUEST_LIB_NOMEMALLOC") != nullptr;
  if (data != nullptr) dumps_programs_ = (data->debugFlags & CLFFT_DUMP_PROGRAMS) != 0;
  const char* const cache_path = std::getenv("CLFFT_CACHE_PATH");
  const std::scoped_lock lock(mutex_);
  cache_directory_ = cache_path != nullptr ? cache_path : "";
}

void Library::tear_down() {
  const std::scoped_lock lock(mutex_);
  plans_.clear();
  compiled_.clear();
  next_number_ = 1;
}

clfftPlanHandle Library::create(cl_context context, Settings settings) {
  check_lengths(settings.lengths);
  require(context != nullptr, CLFFT_INVALID_CONTEXT);
  check(clRetainContext(context), "retain the context");
  OwnedContext owned(context);
  const std::scoped_lock lock(mutex_);
  const clfftPlanHandle handle = fresh_number();
  plans_.emplace(handle,
                 std::make_shared<ClientPlan>(handle, std::move(owned), std::move(settings)));
  return handle;
}

std::shared_ptr<ClientPlan> Library::find(clfftPlanHandle handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = plans_.find(handle);
  require(found != plans_.end(), CLFFT_INVALID_PLAN);
  return found->second;
}

void Library::destroy(clfftPlanHandle handle) {
  const std::scoped_lock lock(mutex_);
  require(plans_.erase(handle) == 1, CLFFT_INVALID_PLAN);
}

Plan Library::compiled(const Recipe& recipe, clfftPlanHandle handle) {
  if (std::optional<Plan> known = recall(recipe)) return *known;
  Plan plan = detail::accepting_write_only_output(compile(recipe, cache_directory()));
  if (dumps_programs_) dump_programs(plan, handle, [this] { return fresh_number(); });
  if (!recipe.may_include_files()) remember(recipe, plan);
  return plan;
}

std::string Library::cache_directory() {
  const std::scoped_lock lock(mutex_);
  return cache_directory_;
}

std::optional<Plan> Library::recall(const Recipe& recipe) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(compiled_, recipe, &std::pair<Recipe, Plan>::first);
  if (found == compiled_.end()) return std::nullopt;
  compiled_.splice(compiled_.begin(), compiled_, found);
  return found->second;
}

void Library::remember(const Recipe& recipe, const Plan& plan) {
  const std::scoped_lock lock(mutex_);
  compiled_.emplace_front(recipe, plan);
  if (compiled_.size() > max_compiled_plans) compiled_.pop_back();
}

}  // namespace fftsmith::clfft
