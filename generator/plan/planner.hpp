#pragma once

#include <functional>
#include <map>
#include <optional>

#include "generator/model/mirror.hpp"
#include "generator/plan/cost.hpp"

namespace fftsmith {

/// A solution, or none if nothing fits the device and the scratch cap.
using Attempt = std::optional<Solution>;

/// Solves problems by asking each strategy, and each strategy asks back for smaller problems.
class Planner {
 public:
  explicit Planner(DeviceProfile profile, Int scratch_cap);
  /// One whose transforms all run on this build of the general kernel.
  Planner(DeviceProfile profile, Int scratch_cap, const GeneralBuild& general);

  [[nodiscard]] bool is_general() const { return general_.has_value(); }
  [[nodiscard]] const DeviceProfile& profile() const { return model_.profile(); }
  [[nodiscard]] const CostModel& model() const { return model_; }
  [[nodiscard]] Int scratch_cap() const { return scratch_cap_; }
  [[nodiscard]] bool passes_cap(const Problem& problem) const {
    return problem.scratch_in_use > scratch_cap_ / problem.members;
  }

  /// The cheapest solution of any strategy.
  Attempt solve(const Problem& problem);
  /// The problem as a single kernel. Without axes, that is a copy.
  Attempt one_kernel(const Problem& problem);

  /// From now on, solutions have only kernels that pass the test. An empty test passes all.
  void admit_only(std::function<bool(const KernelShape&)> test, bool admits_sharing = true) {
    admits_ = std::move(test);
    admits_sharing_ = admits_sharing;
  }
  [[nodiscard]] bool may_share_launches() const {
    return admits_sharing_ && !general_ && profile().shares_launches;
  }
  [[nodiscard]] bool admits(const KernelShape& shape) const { return !admits_ || admits_(shape); }
  /// As solve(), with every kernel admitted.
  Attempt solve_freely(const Problem& problem);
  /// What `solver` finds while no FusedKernel is admitted.
  Attempt without_fusing(const std::function<Attempt()>& solver);

 private:
  Attempt solve_without_slices(const Problem& problem);
  /// A kernel that takes all axes at once.
  Attempt one_body(Problem problem);

  CostModel model_;
  Int scratch_cap_;
  std::optional<GeneralBuild> general_;
  bool admits_sharing_ = true;
  std::function<bool(const KernelShape&)> admits_;
  std::map<KernelShape, std::optional<KernelChoice>> choices_;
};

/// The largest Int if there is none.
Int scratch_cap_of(const Options& options);

/// Counts that are close, or that fill the device many times over, share a choice of kernel.
Int coarse_count(Int count);
KernelShape coarse_shape(KernelShape shape);

/// Users count on needing no scratch, so a plan must be this much faster to take any.
constexpr double scratch_handicap = 1.3;

/// Replaces `best` if `other` is faster, or about as fast with less scratch.
void keep_better(Attempt& best, Attempt other);

/// The same whatever their scratch. A cluster needs none, but the ring that it spares is small.
void keep_faster(Attempt& best, Attempt other);

/// One after the other, if there are both.
Attempt joined(Attempt first, Attempt second);
/// The same for the two parts of a divided problem, which may run the other way round.
Attempt joined(Attempt first, Attempt rest, const Problem& whole);

}  // namespace fftsmith
