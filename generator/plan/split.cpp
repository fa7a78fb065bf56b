
#include <algorithm>
#include <array>
#include <cmath>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {

std::vector<Int> column_lengths(const Planner& planner, Precision precision, Int length) {
  const Int threshold = split_threshold(precision, planner.profile());
  // A prime with no butterfly must go into the first kernel, which alone has no twiddles.
  const Int prime = largest_prime_factor(length);
  Int required = prime;
  for (const Scheduler* scheduler : schedulers_for(planner.profile())) {
    if (prime <= scheduler->limits(precision, planner.profile()).largest_prime) required = 1;
  }
  std::vector<Int> all = divisors(length);
  std::erase_if(all,
                [&](Int n) { return n == 1 || n == length || n > threshold || n % required != 0; });
  if (all.empty()) return {};

  // Even shares for the fewest kernels, and for one more, whose tiles are smaller and wider.
  const double size = std::log(as_real(length));
  const double fewest = std::max(std::ceil(size / std::log(as_real(threshold))), 2.0);
  const bool is_roomy = std::exp(size / fewest) * 32 <= as_real(threshold);
  std::vector<Int> chosen;
  for (const double kernels : {fewest, fewest + 1}) {
    std::ranges::stable_sort(
        all, {}, [&](Int n) { return std::abs(std::log(as_real(n)) - size / kernels); });
    const std::size_t wanted = kernels == 2 ? 6 : kernels == 3 ? 3 : 1;
    for (std::size_t i = 0; i < std::min(wanted, all.size()); ++i) {
      if (std::ranges::count(chosen, all[i]) == 0) chosen.push_back(all[i]);
    }
    if (is_roomy || fewest > 2) break;
  }
  return chosen;
}

Attempt split(Planner& planner, const Problem& problem) {
  const Int length = problem.axes.front().length;
  Attempt best;
  for (const Int columns : column_lengths(planner, problem.precision, length)) {
    const std::vector<Problem> parts =
        split_parts(problem, columns, intermediate_within_axis(problem));
    if (Attempt start = planner.one_kernel(parts[0]))
      keep_better(best, joined(std::move(start), planner.solve(parts[1]), problem));
  }
  return best;
}

bool starves_memory(const Planner& planner, const Solution& solution) {
  const auto starves = [&](const Problem& problem, Int lines, const Scheduler& scheduler) {
    const KernelShape shape = shape_of(problem);
    const Int short_run = scheduler.limits(shape.precision, planner.profile()).short_run_bytes;
    return std::ranges::any_of(std::array{shape.in, shape.out}, [&](const Access& access) {
      return access.pattern == Access::Pattern::across && access.run > lines &&
             lines * access.element_bytes <= short_run;
    });
  };
  if (solution.steps.size() > 1) return false;
  if (const auto* kernel = std::get_if<GeneralKernel>(&solution.steps.front()))
    return starves(kernel->problem, kernel->lines, *schedulers_for(planner.profile()).front());
  const auto* kernel = std::get_if<FftKernel>(&solution.steps.front());
  return kernel != nullptr &&
         starves(kernel->problem, kernel->choice.lines, *kernel->choice.scheduler);
}

}  // namespace fftsmith
