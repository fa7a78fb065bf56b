#pragma once

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// All that a plan's launches depend on, where the user has no tuning records and sets no cap.
struct Lineage {
  Lineage(const Plan::State& plan, DeviceProfile for_profile, const Options& options);

  driver::Device::Key device;
  /// For the batch that stands for its class.
  Geometry geometry;
  /// Less what the geometry says.
  Transform transform;
  DeviceProfile profile;
  std::optional<Direction> only_direction;
  bool default_tuning;
  bool is_quick;

  bool operator==(const Lineage&) const = default;
};

/// A living plan of the same lineage, whose launches and tables a new one can take over; or null.
std::shared_ptr<const Plan::State> find_sibling(const Lineage& lineage);

/// Offers a plan to later bakes for as long as it lives.
void note_sibling(Lineage lineage, const std::shared_ptr<const Plan::State>& plan);

}  // namespace fftsmith
