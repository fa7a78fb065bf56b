#pragma once

#include <cstddef>
#include <utility>

#include "fftsmith/plan.hpp"

namespace fftsmith::host {

/// For a plan whose caller has no buffer to give as scratch.
inline Options for_own_use(Options options) {
  options.caller_scratch = false;
  options.fold_pieces = true;
  return options;
}

/// A new plan that knows the device memory it holds.
class WeighedPlan {
 public:
  explicit WeighedPlan(Plan plan) : plan_(std::move(plan)), baked_(&plan_.outline()) {}

  [[nodiscard]] const Plan& get() const { return plan_; }

  /// Scratch and tables. Once it has adapted, it holds those of both its programs.
  [[nodiscard]] std::size_t held_bytes() const {
    const Outline& current = plan_.outline();
    return bytes_of(*baked_) + (&current != baked_ ? bytes_of(current) : 0);
  }

 private:
  static std::size_t bytes_of(const Outline& outline) {
    return outline.scratch_bytes + outline.table_bytes;
  }

  Plan plan_;
  const Outline* baked_;
};

}  // namespace fftsmith::host
