#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "tools/command/files/array_job.hpp"

namespace fftsmith::tools {

/// Where a job runs, and where its result goes.
struct Destination {
  /// As choose_device() takes it.
  std::string device{};
  /// A cap on the device memory; the host's is no more than the data's share of it.
  std::optional<std::size_t> max_bytes{};
  /// A .npy file, or by its name a .npz file, which is written whole or not at all.
  std::string path{};
  /// Saves the result's transpose, in Fortran order.
  bool fortran_order = false;
};

/// Runs a job from file to file, a piece at a time. A convolution needs `filter`, of the input's
/// rank.
void stream(ArrayJob job, ArrayReader& input, const Destination& destination,
            ArrayReader* filter = nullptr);

}  // namespace fftsmith::tools
