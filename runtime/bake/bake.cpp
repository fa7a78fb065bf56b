#include "generator/model/fail.hpp"
#include "runtime/bake/adaptive.hpp"
#include "runtime/bake/device_profile.hpp"
#include "runtime/bake/known_answers.hpp"
#include "runtime/bake/siblings.hpp"
#include "runtime/caches/background.hpp"
#include "runtime/driver/cuda.hpp"
#include "runtime/driver/opencl.hpp"
#include "runtime/plan/build.hpp"
#include "runtime/tuner/tuner.hpp"

namespace fftsmith {
namespace {

DeviceProfile profile_for(const DeviceProfile& device, const driver::Identity& identity,
                          const Options& options) {
  DeviceProfile profile = apply_options(device, options);
  // Such a driver does not finish compiling the general kernel with lanes in ten minutes.
  if (starts_quick(options.effort) && driver::traits_of(identity).prefers_cooperative)
    profile.schedule = Schedule::cooperative;
  return profile;
}

Plan bake_for(const driver::Device& device, const Transform& transform, const Options& options) {
  const background::Busy busy;
  DeviceProfile profile = profile_for(device.profile(), device.identity, options);
  auto state = std::make_shared<Plan::State>(device, transform, ProgramCache::of(device));
  state->folds_pieces = options.fold_pieces;
  profile.schedule = sound_schedule(device, transform, profile.schedule, options);
  const DiskCache disk(options);
  Options planning = options;
  if (options.effort == Effort::measure) {
    if (!(options.budget_seconds >= 0)) {
      fail(ErrorCode::invalid_argument, "the budget is {} seconds; it must be 0 or more",
           options.budget_seconds);
    }
    // This finds the limits to search within, and any fault in a callback, before time is spent.
    build(*state, profile, options, disk, false);
    planning = tuned(*state, profile, options);
  }
  Lineage lineage(*state, profile, options);
  const std::shared_ptr<const Plan::State> sibling = find_sibling(lineage);
  if (!sibling || !build_like(*state, *sibling, planning, disk)) {
    build(*state, profile, planning, disk);
    warm_up(*state);
  }
  if (options.effort == Effort::adaptive && state->program.is_general)
    adapt_when_used(state, options);
  note_sibling(std::move(lineage), state);
  return Plan::State::as_plan(std::move(state));
}

}  // namespace

Plan bake(Borrowed<cl_context> context, Borrowed<cl_device_id> device, const Transform& transform,
          const Options& options) {
  return bake_for(*std::make_shared<driver::opencl::Device>(context.get(), device.get()), transform,
                  options);
}

Plan bake(Borrowed<cl_command_queue> queue, const Transform& transform, const Options& options) {
  const driver::opencl::Queue given(queue.get());
  return bake(given.context(), given.device(), transform, options);
}

DeviceProfile profile_for(cl_device_id device, const Options& options) {
  return profile_for(driver::opencl::profile_of(device), driver::opencl::identity_of(device),
                     options);
}

Outline outline(Borrowed<cl_device_id> device, const Transform& transform, const Options& options) {
  return outline_of(generate(transform, profile_for(device.get(), options), options), options);
}

DeviceFunction device_function(Borrowed<cl_device_id> device, const Transform& transform,
                               const FunctionOptions& function, const Options& options) {
  return generate_function(transform, function, profile_for(device.get(), options), options);
}

cuda::Plan cuda::bake(int device, const Transform& transform, const Options& options) {
  return Plan(bake_for(*driver::cuda::device_at(device), transform, options));
}

Outline cuda::outline(int device, const Transform& transform, const Options& options) {
  const DeviceProfile profile = apply_options(driver::cuda::device_at(device)->profile(), options);
  return outline_of(generate(transform, profile, options), options);
}

}  // namespace fftsmith
