#include "generator/plan/cost.hpp"

#include "generator/schedule/schedulers.hpp"

namespace fftsmith {

CostModel::CostModel(DeviceProfile profile) : profile_(std::move(profile)) {
  for (const Scheduler* scheduler : schedulers_for(profile_))
    models_[scheduler] = scheduler->cost_model(profile_, {profile_.costs, scheduler->name()});
}

}  // namespace fftsmith
