#include "generator/model/fail.hpp"
#include "runtime/bake/adaptive.hpp"
#include "runtime/bake/known_answers.hpp"
#include "runtime/bake/siblings.hpp"
#include "runtime/caches/background.hpp"
#include "runtime/plan/build.hpp"
#include "runtime/tuner/tuner.hpp"

namespace fftsmith {
namespace {

DeviceProfile profile_for(cl_device_id device, const Options& options) {
  DeviceProfile profile = apply_options(driver::profile_of(device), options);
  // Such a driver does not finish compiling the general kernel with lanes in ten minutes.
  if (starts_quick(options.effort) &&
      driver::traits_of(driver::identity_of(device)).prefers_cooperative)
    profile.schedule = Schedule::cooperative;
  return profile;
}

}  // namespace

Plan bake(Borrowed<cl_context> context, Borrowed<cl_device_id> device, const Transform& transform,
          const Options& options) {
  const background::Busy busy;
  DeviceProfile profile = profile_for(device.get(), options);
  const driver::Device target(context.get(), device.get());
  auto state = std::make_shared<Plan::State>(target, transform, ProgramCache::of(target));
  state->folds_pieces = options.fold_pieces;
  profile.schedule = sound_schedule(target, transform, profile.schedule, options);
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
  return Plan(std::move(state));
}

Plan bake(Borrowed<cl_command_queue> queue, const Transform& transform, const Options& options) {
  const driver::Queue given(queue.get());
  return bake(given.context(), given.device(), transform, options);
}

Outline outline(Borrowed<cl_device_id> device, const Transform& transform, const Options& options) {
  const DeviceProfile profile = profile_for(device.get(), options);
  return outline_of(generate(transform, profile, options), options);
}

}  // namespace fftsmith
