#include "runtime/bake/adaptive.hpp"

#include "runtime/caches/background.hpp"
#include "runtime/plan/build.hpp"

namespace fftsmith {
namespace {

/// A few tenths of a second for each kernel.
constexpr double compile_cycles = 0x1p29;

/// It holds the plan only to hand over, so the user is free to destroy that meanwhile.
void build_successor(const std::weak_ptr<Plan::State>& plan, const DeviceProfile& general_profile,
                     const Options& options) try {
  std::shared_ptr<Plan::State> next;
  if (const std::shared_ptr<Plan::State> general = plan.lock()) {
    next = std::make_shared<Plan::State>(*general->device, general->transform, general->cache);
    next->folds_pieces = general->folds_pieces;
  }
  if (!next) return;
  DeviceProfile profile = general_profile;
  build(*next, profile, options, DiskCache(options), true,
        [&](const Transform& transform, const DeviceProfile& limits, const Options& given) {
          return generate_successor(transform, general_profile, limits, given);
        });
  warm_up(*next);
  if (const std::shared_ptr<Plan::State> general = plan.lock()) {
    general->successor = std::move(next);
    general->has_successor = true;
  }
} catch (const std::exception&) {
  // The general kernel goes on serving, as when the device has no room for a second scratch buffer.
  return;
}

}  // namespace

void adapt_when_used(const std::shared_ptr<Plan::State>& plan, Options options) {
  options.progress = nullptr;
  for (const LaunchList& list : plan->program.lists)
    plan->cycles_to_repay += compile_cycles * as_real(std::ssize(list.launches));
  plan->outgrown = [weak = std::weak_ptr(plan), profile = plan->profile,
                    options = std::move(options)] {
    background::start([=] { build_successor(weak, profile, options); });
  };
}

}  // namespace fftsmith
