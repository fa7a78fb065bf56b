#include "generator/schedule/schedulers.hpp"

#include <algorithm>

#include "generator/schedule/cooperative/cooperative.hpp"
#include "generator/schedule/lanes/lanes.hpp"

namespace fftsmith {
namespace {

/// Never destroyed: other threads, and clients' destructors, may bake while the process exits.
const std::vector<const Scheduler*>& all_schedulers() {
  static const auto& all = *new std::vector<const Scheduler*>{new Cooperative, new Lanes};
  return all;
}

}  // namespace

std::vector<const Scheduler*> schedulers_for(const DeviceProfile& profile) {
  std::vector<const Scheduler*> found = all_schedulers();
  std::erase_if(found, [&](const Scheduler* one) {
    return profile.schedule != Schedule::automatic && profile.schedule != one->family();
  });
  return found;
}

const Scheduler* scheduler_named(std::string_view name) {
  const auto found = std::ranges::find(all_schedulers(), name, &Scheduler::name);
  return found == all_schedulers().end() ? nullptr : *found;
}

Int most_lanes(Precision precision, const DeviceProfile& profile) {
  Int lanes = 1;
  for (const Scheduler* scheduler : schedulers_for(profile))
    lanes = std::max(lanes, scheduler->limits(precision, profile).lanes);
  return lanes;
}

Int split_threshold(Precision precision, const DeviceProfile& profile) {
  Int longest = 0;
  for (const Scheduler* scheduler : schedulers_for(profile))
    longest = std::max(longest, scheduler->limits(precision, profile).longest_line);
  return std::min(longest, profile.max_kernel_length);
}

}  // namespace fftsmith
