#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/host/arrays.hpp"
#include "runtime/host/pipeline.hpp"
#include "runtime/stages/decomposition.hpp"

namespace fftsmith::host {

/// Told how far a run has come, from 0 to 1.
using Progress = std::function<void(double)>;

/// A transform that is too large for the device, as stages that each go through it in pieces.
class Sweeps {
 public:
  /// The fewest that fit, or null if none do.
  static std::unique_ptr<Sweeps> fitting(const Transform& whole, const DeviceInfo& device,
                                         const HostOptions& options);

  Sweeps(stages::Decomposition decomposition, const std::vector<stages::Dims>& groups,
         const DeviceInfo& device, HostOptions options);

  void run(const Call& call, const Progress& progress);

  /// On the device.
  [[nodiscard]] std::size_t held_bytes() const;
  /// Of a piece of the first sweep.
  [[nodiscard]] const Plan& plan() const { return sweeps_.front().pipeline->plan(); }

 private:
  /// Where an array between two sweeps lies: in that of the next, or else in memory of its own.
  struct Between {
    stages::Strides strides;
    std::size_t own_bytes = 0;
  };
  struct Sweep {
    stages::Stage stage;
    /// The decomposition's dimensions, in the order of the pipeline's.
    stages::Dims dims;
    Strided source;
    Strided target;
    std::size_t own_bytes;
    std::unique_ptr<Pipeline> pipeline;
  };

  [[nodiscard]] std::vector<Between> lay_out(const std::vector<stages::Stage>& list) const;
  /// Whether the caller's half spectrum is that of a split axis.
  [[nodiscard]] bool is_folded() const;
  void run_sweep(const Sweep& sweep, const Call& call, const std::byte* source, std::byte* target,
                 const Progress& progress) const;

  stages::Decomposition decomposition_;
  std::optional<stages::Split> split_;
  std::vector<Sweep> sweeps_;
};

}  // namespace fftsmith::host
