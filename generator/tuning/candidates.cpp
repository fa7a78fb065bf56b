#include "generator/tuning/candidates.hpp"

#include <algorithm>
#include <limits>

#include "generator/plan/choices.hpp"

namespace fftsmith {
namespace {

using Radices = std::vector<Int>;

constexpr std::size_t first_favourites = 6;
constexpr std::size_t most_favourites = 64;

/// Two passes swapped or joined, or a factor moved to another pass or to one of its own.
std::vector<Radices> nearby_radices(const Radices& radices) {
  std::vector<Radices> lists;
  for (std::size_t from = 0; from < radices.size(); ++from) {
    for (std::size_t to = 0; to <= radices.size(); ++to) {
      for (const Int factor : divisors(radices[from])) {
        Radices& moved = lists.emplace_back(radices);
        moved.push_back(1);
        moved[from] /= factor;
        moved[to] *= factor;
        std::erase(moved, 1);
      }
      if (to >= from) continue;
      Radices& swapped = lists.emplace_back(radices);
      std::swap(swapped[from], swapped[to]);
    }
  }
  return lists;
}

/// Group sizes that give an item one, two or three butterflies of some pass.
std::vector<Int> fitting_group_sizes(const Workload& work, Int lines,
                                     const DeviceProfile& profile) {
  std::vector<Int> sizes;
  for (const PassWork& pass : work.passes) {
    for (const Int rounds : {1, 2, 3})
      sizes.push_back(round_up(ceil_div(pass.butterflies * lines, rounds), profile.warp_size));
  }
  return sizes;
}

void add_other_radices(std::vector<KernelChoice>& found, const KernelChoice& choice) {
  for (std::size_t axis = 0; axis < choice.axes.size(); ++axis) {
    for (Radices Factoring::*list : {&Factoring::radices, &Factoring::rader_radices}) {
      for (Radices& radices : nearby_radices(choice.axes[axis].*list))
        found.emplace_back(choice).axes[axis].*list = std::move(radices);
    }
  }
}

void add_other_launches(std::vector<KernelChoice>& found, const KernelShape& shape,
                        const KernelChoice& choice, const DeviceProfile& profile) {
  const Int step = std::max<Int>(choice.lines / 4, 1);
  for (const Int lines :
       {choice.lines * 2, choice.lines / 2, choice.lines + step, choice.lines - step}) {
    found.emplace_back(choice).lines = lines;
    KernelChoice in_proportion = found.back();
    in_proportion.group_size =
        round_up(choice.group_size * lines / choice.lines, profile.warp_size);
    found.push_back(std::move(in_proportion));
  }
  for (const Int size : fitting_group_sizes(workload_of(shape, choice.axes), choice.lines, profile))
    found.emplace_back(choice).group_size = size;
  found.emplace_back(choice).stage_in = !choice.stage_in;
  found.emplace_back(choice).stage_out = !choice.stage_out;
}

}  // namespace

std::vector<KernelChoice> neighbours(const KernelShape& shape, const KernelChoice& choice,
                                     const DeviceProfile& profile) {
  std::vector<KernelChoice> all;
  add_other_radices(all, choice);
  add_other_launches(all, shape, choice, profile);
  std::vector<KernelChoice> valid;
  for (KernelChoice& other : all) {
    if (other != choice && std::ranges::count(valid, other) == 0 &&
        is_valid_choice(shape, other, profile)) {
      valid.push_back(std::move(other));
    }
  }
  return valid;
}

Candidates::Candidates(KernelShape shape, DeviceProfile profile, KernelChoice incumbent)
    : shape_(std::move(shape)), model_(std::move(profile)), tried_{std::move(incumbent)} {
  double least = std::numeric_limits<double>::infinity();
  for_each_choice(shape_, model_.profile(), [&](const KernelChoice& choice, const Workload& work) {
    favourites_.push_back({choice, model_.cycles(shape_, choice, work)});
    least = std::min(least, favourites_.back().cycles);
  });
  std::erase_if(favourites_,
                [&](const Priced& one) { return one.cycles > hopeless_ratio * least; });
}

std::optional<KernelChoice> Candidates::next(const KernelChoice& fastest) {
  const double limit = hopeless_ratio * priced(fastest).cycles;
  std::vector<Priced> nearby;
  for (KernelChoice& choice : neighbours(shape_, fastest, model_.profile())) {
    if (Priced one = priced(std::move(choice)); one.cycles <= limit)
      nearby.push_back(std::move(one));
  }
  const Priced* const neighbour = most_promising(nearby, 0.005);
  const Priced* const favourite =
      favourites_offered_ < most_favourites ? most_promising(favourites_, 0.04) : nullptr;

  const bool explores = offered() < first_favourites || offered() % 2 == 1;
  const Priced* const chosen =
      favourite != nullptr && (explores || neighbour == nullptr) ? favourite : neighbour;
  if (chosen == nullptr) return {};
  if (chosen == favourite) ++favourites_offered_;
  return tried_.emplace_back(chosen->choice);
}

Candidates::Priced Candidates::priced(KernelChoice choice) const {
  const double cycles = model_.cycles(shape_, choice);
  return {std::move(choice), cycles};
}

const Candidates::Priced* Candidates::most_promising(const std::vector<Priced>& offers,
                                                     double likeness_price) const {
  const Priced* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const Priced& offer : offers) {
    const KernelChoice& choice = offer.choice;
    if (std::ranges::count(tried_, choice) > 0) continue;
    const Int likeness = 2 * std::ranges::count(tried_, choice.axes, &KernelChoice::axes) +
                         std::ranges::count(tried_, choice.lines, &KernelChoice::lines);
    if (const double price = offer.cycles * (1 + likeness_price * as_real(likeness));
        price < least) {
      least = price;
      best = &offer;
    }
  }
  return best;
}

}  // namespace fftsmith
