#include "generator/plan/shared_choices.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "generator/plan/choices.hpp"

namespace fftsmith {
namespace {

/// Of each part, for each group size.
constexpr std::size_t most_options = 3;

struct Option {
  KernelChoice choice;
  Workload work;
  double cycles = 0;
};

using Combination = std::vector<const Option*>;

/// With room set aside for the ticket.
KernelShape shape_as_part(Problem problem) {
  problem.shared = Needs{};
  return shape_of(problem);
}

/// A part, and what it might do if it were alone.
class Part {
 public:
  Part(const SharedLaunch& launch, const FftKernel& kernel, const CostModel& model)
      : model_(model),
        shape_(shape_as_part(kernel.problem)),
        slice_lines_(launch.lines_in_slice(kernel)) {
    KernelShape slice = shape_;
    slice.lines = slice_lines_;
    for_each_choice(slice, model.profile(), [&](const KernelChoice& choice, const Workload& work) {
      if (choice.scheduler != launch.parts.front().choice.scheduler) return;
      const double price = cycles(choice, work, {});
      const auto [known, is_new] = options_.try_emplace({choice.group_size, choice.lines});
      if (is_new || price < known->second.cycles) known->second = {choice, work, price};
    });
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [key, option] : options_) least = std::min(least, option.cycles);
    std::erase_if(options_,
                  [&](const auto& one) { return one.second.cycles > hopeless_ratio * least; });
  }

  void add_group_sizes(std::set<Int>& sizes) const {
    for (const auto& [key, option] : options_) sizes.insert(option.choice.group_size);
  }

  /// The cheapest options of about this group size, given exactly that.
  [[nodiscard]] std::vector<Option> with_group_size(Int size) const {
    std::vector<Option> found;
    for (auto [key, option] : options_) {
      const Int own = std::exchange(option.choice.group_size, size);
      if (own > 2 * size || 2 * own < size ||
          std::ranges::count(found, option.choice, &Option::choice) > 0 ||
          !option.choice.scheduler->allows(shape_, option.choice, model_.profile()))
        continue;
      option.cycles = cycles(option.choice, option.work, {});
      found.push_back(std::move(option));
    }
    std::ranges::stable_sort(found, {}, &Option::cycles);
    found.resize(std::min(found.size(), most_options));
    return found;
  }

  [[nodiscard]] Needs needs(const Option& option) const {
    return option.choice.scheduler->needs(shape_, option.choice, option.work, model_.profile());
  }

  [[nodiscard]] double cycles(const KernelChoice& choice, const Workload& work, Needs most) const {
    KernelShape shape = shape_;
    shape.shared = most;
    return model_.work_cycles(shape, choice, work,
                              shape.lines / slice_lines_ * ceil_div(slice_lines_, choice.lines));
  }

 private:
  const CostModel& model_;
  KernelShape shape_;
  Int slice_lines_;
  /// By group size and lines.
  std::map<std::pair<Int, Int>, Option> options_;
};

std::vector<Combination> combinations(const std::vector<std::vector<Option>>& options) {
  std::vector<Combination> all{{}};
  for (const std::vector<Option>& of_part : options) {
    std::vector<Combination> longer;
    for (const Combination& start : all) {
      for (const Option& option : of_part) longer.emplace_back(start).push_back(&option);
    }
    all = std::move(longer);
  }
  return all;
}

PricedLaunch priced(SharedLaunch launch, const std::vector<Part>& parts, const Combination& chosen,
                    const DeviceProfile& profile) {
  Needs most;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto [local_bytes, registers] = parts[i].needs(*chosen[i]);
    most = {std::max(most.local_bytes, local_bytes), std::max(most.registers, registers)};
  }
  double cycles = profile.launch_cycles + as_real(std::ssize(parts) - 1) * profile.handover_cycles;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    launch.parts[i].choice = chosen[i]->choice;
    launch.parts[i].problem.shared = most;
    cycles += parts[i].cycles(chosen[i]->choice, chosen[i]->work, most);
  }
  const auto& [problem, choice] = launch.parts.front();
  launch.resident_groups = std::min(
      profile.max_launch_items / choice.group_size,
      profile.compute_units * choice.scheduler->resident_groups(shape_of(problem), choice,
                                                                chosen.front()->work, profile));
  return {std::move(launch), cycles};
}

}  // namespace

std::optional<PricedLaunch> shared_choices(const SharedLaunch& launch, const CostModel& model) {
  std::vector<Part> parts;
  std::set<Int> sizes;
  for (const FftKernel& kernel : launch.parts)
    parts.emplace_back(launch, kernel, model).add_group_sizes(sizes);

  const DeviceProfile& profile = model.profile();
  std::optional<PricedLaunch> best;
  for (const Int size : sizes) {
    std::vector<std::vector<Option>> options(parts.size());
    std::ranges::transform(parts, options.begin(),
                           [&](const Part& part) { return part.with_group_size(size); });
    for (const Combination& chosen : combinations(options)) {
      PricedLaunch one = priced(launch, parts, chosen, profile);
      if (one.launch.tickets(1) <= SharedLaunch::most_tickets &&
          (!best || one.cycles < best->cycles))
        best = std::move(one);
    }
  }
  return best;
}

}  // namespace fftsmith
