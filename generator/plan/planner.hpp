#pragma once

#include <functional>
#include <map>
#include <optional>

#include "generator/model/profile.hpp"
#include "generator/plan/kernel_shape.hpp"
#include "generator/plan/step.hpp"

namespace fftsmith {

/// A solution, or none if nothing fits the device and the scratch cap.
using Attempt = std::optional<Solution>;

/// Solves problems by asking each strategy, and each strategy asks back for smaller problems.
class Planner {
 public:
  explicit Planner(DeviceProfile profile, Int scratch_cap);

  [[nodiscard]] const DeviceProfile& profile() const { return profile_; }
  [[nodiscard]] Int scratch_cap() const { return scratch_cap_; }

  /// The cheapest solution of any strategy.
  Attempt solve(const Problem& problem);
  /// The problem as a single kernel. Without axes, that is a copy.
  Attempt one_kernel(Problem problem);

  /// From now on, solutions have only kernels that pass the test. An empty test passes all.
  void admit_only(std::function<bool(const KernelShape&)> test) { admits_ = std::move(test); }
  /// As solve(), with every kernel admitted.
  Attempt solve_freely(const Problem& problem);

 private:
  DeviceProfile profile_;
  Int scratch_cap_;
  std::function<bool(const KernelShape&)> admits_;
  std::map<KernelShape, std::optional<KernelChoice>> choices_;
};

/// Counts that are close, or that fill the device many times over, share a choice of kernel.
Int coarse_count(Int count);
KernelShape coarse_shape(KernelShape shape);

/// Users count on needing no scratch, so a plan must be this much faster to take any.
constexpr double scratch_handicap = 1.3;

/// Replaces `best` if `other` is faster, or about as fast with less scratch.
void keep_better(Attempt& best, Attempt other);

/// Both parts of a divided problem in the order of launch: reversed if the problem is mirrored.
Attempt joined(Attempt first, Attempt second, bool mirrored);

}  // namespace fftsmith
