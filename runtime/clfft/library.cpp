#include "library.hpp"

#include <cstdlib>

#include "runtime/plan/leniency.hpp"

namespace fftsmith::clfft {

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
  const std::scoped_lock lock(mutex_);
  const clfftPlanHandle handle = fresh_number();
  plans_.emplace(handle, std::make_shared<ClientPlan>(handle, context, std::move(settings)));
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
  if (std::optional<Plan> known = compiled_.find(recipe)) return *known;
  Plan plan = detail::accepting_write_only_output(compile(recipe, cache_directory()));
  if (dumps_programs_) dump_programs(plan, handle);
  if (!recipe.may_include_files()) compiled_.insert(recipe, plan, 1);
  return plan;
}

std::string Library::cache_directory() {
  const std::scoped_lock lock(mutex_);
  return cache_directory_;
}

}  // namespace fftsmith::clfft
