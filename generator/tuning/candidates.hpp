#pragma once

#include <optional>
#include <vector>

#include "generator/plan/cost.hpp"

namespace fftsmith {

/// The valid choices that differ from `choice` in one respect.
std::vector<KernelChoice> neighbours(const KernelShape& shape, const KernelChoice& choice,
                                     const DeviceProfile& profile);

/// Offers the choices worth timing for one kernel, each once: first a varied lot of the cost
/// model's favourites, and then mostly neighbours of the fastest so far.
class Candidates {
 public:
  Candidates(KernelShape shape, DeviceProfile profile, KernelChoice incumbent);

  /// None once the favourites and the neighbours of `fastest` are used up.
  std::optional<KernelChoice> next(const KernelChoice& fastest);
  [[nodiscard]] std::size_t offered() const { return tried_.size() - 1; }

 private:
  struct Priced {
    KernelChoice choice;
    double cycles;
  };

  [[nodiscard]] Priced priced(KernelChoice choice) const;
  /// The cheapest that is untried, at a price that rises with its likeness to those tried.
  [[nodiscard]] const Priced* most_promising(const std::vector<Priced>& offers,
                                             double likeness_price) const;

  KernelShape shape_;
  CostModel model_;
  std::vector<Priced> favourites_;
  std::size_t favourites_offered_ = 0;
  std::vector<KernelChoice> tried_;
};

}  // namespace fftsmith
