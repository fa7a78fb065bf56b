#pragma once

#include <mutex>
#include <optional>

#include "runtime/host/pipeline.hpp"
#include "runtime/host/sweeps.hpp"
#include "runtime/host/zero_copy.hpp"

namespace fftsmith::host {

/// What an UntypedHostPlan shares. It sends each call the way with the fewest copies.
class Runner {
 public:
  Runner(Transform whole, HostOptions options);

  /// Only sweeps tell of their progress.
  void run(Direction direction, const HostArrays& arrays, const Progress& progress = {});
  [[nodiscard]] bool has_sweeps() const { return sweeps_ != nullptr; }
  /// On the device.
  [[nodiscard]] std::size_t held_bytes();
  /// Of a piece, on the way that was chosen first.
  [[nodiscard]] const Plan& plan() const;

  const Transform transform;
  /// That of an UntypedHostPlan's options, if it has sweeps.
  Progress kept_progress;

 private:
  void prepare_staging();
  void run_staged(const Call& call);

  Operands sides_;
  HostOptions options_;
  DeviceInfo device_;
  /// Guards the three below.
  std::mutex mutex_;
  std::optional<ZeroCopy> zero_copy_;
  std::optional<Pipeline> pipeline_;
  std::unique_ptr<Sweeps> sweeps_;
};

}  // namespace fftsmith::host
