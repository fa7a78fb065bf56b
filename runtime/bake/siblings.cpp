#include "runtime/bake/siblings.hpp"

#include <algorithm>
#include <list>

#include "generator/plan/batch.hpp"

namespace fftsmith {
namespace {

struct Sibling {
  Lineage lineage;
  std::weak_ptr<const Plan::State> plan;
};

struct Siblings {
  std::mutex mutex;
  /// The youngest first.
  std::list<Sibling> all;
};

Siblings& siblings() {
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto* const instance = new Siblings;
  return *instance;
}

}  // namespace

Lineage::Lineage(const Plan::State& plan, DeviceProfile for_profile, const Options& options)
    : device(plan.device->key()),
      geometry(with_outer_loops_in_batch(validate(plan.transform))),
      transform(plan.transform),
      profile(std::move(for_profile)),
      only_direction(options.only_direction),
      default_tuning(options.default_tuning),
      is_quick(starts_quick(options.effort)) {
  const Int typical = typical_batch(geometry);
  geometry = geometry.with_batch(1);
  geometry.lengths.front() = typical;
  transform.batch = 1;
  transform.shape.clear();
  for (Layout* layout : {&transform.input, &transform.output}) {
    layout->shape.clear();
    layout->strides.clear();
    layout->batch_stride.reset();
  }
}

std::shared_ptr<const Plan::State> find_sibling(const Lineage& lineage) {
  const std::lock_guard lock(siblings().mutex);
  for (const Sibling& sibling : siblings().all) {
    if (sibling.lineage != lineage) continue;
    if (std::shared_ptr<const Plan::State> plan = sibling.plan.lock()) return plan;
  }
  return nullptr;
}

void note_sibling(Lineage lineage, const std::shared_ptr<const Plan::State>& plan) {
  const std::lock_guard lock(siblings().mutex);
  siblings().all.remove_if([](const Sibling& sibling) { return sibling.plan.expired(); });
  // The files that a callback includes may change.
  for (const LaunchList& list : plan->program.lists) {
    if (std::ranges::any_of(list.launches, &KernelCode::includes_files, &Launch::code)) return;
  }
  if (plan->program.is_open_ended) siblings().all.push_front({std::move(lineage), plan});
}

}  // namespace fftsmith
