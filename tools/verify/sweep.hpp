#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <functional>

#include "tools/verify/trial.hpp"

namespace fftsmith::verify {

/// A list of problems, made on demand.
struct Suite {
  std::size_t size = 0;
  std::function<Problem(std::size_t)> at{};

  /// Every `count`th problem, starting at `index`.
  [[nodiscard]] Suite shard(std::size_t index, std::size_t count) const;
};

/// Hears of each problem of a sweep, one call at a time.
struct SweepListener {
  std::function<void(const Problem&)> started;
  std::function<void(const Problem&, const Verdict&)> finished;
};

/// Runs a suite on `jobs` threads. An error becomes a fault of its problem, unless it blames an
/// option and so would come from them all. With no device, it runs through CUDA.
void sweep(const std::optional<cl::Device>& device, const Suite& suite, std::size_t jobs,
           const SweepListener& listener);

}  // namespace fftsmith::verify
