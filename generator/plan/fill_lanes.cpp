#include <algorithm>

#include "generator/plan/batch.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"
#include "generator/schedule/schedulers.hpp"

namespace fftsmith {
namespace {

/// A shorter transform takes no time beside its launch, even in one lane.
constexpr Int least_elements = 128;

/// Those nearest the square root, if there are enough columns and rows to be worth vectors.
std::vector<Int> lengths_of_columns(Int length, Int lanes) {
  constexpr std::size_t most = 8;
  std::vector<Int> lengths = divisors(length);
  std::erase_if(lengths, [&](Int n) { return 2 * std::min(n, length / n) <= lanes; });
  std::ranges::stable_sort(lengths, {}, [&](Int n) { return std::max(n, length / n); });
  lengths.resize(std::min(lengths.size(), most));
  return lengths;
}

/// Lines that lie side by side fill the lanes better as they are.
bool has_neighbours(const Problem& problem, Int lanes) {
  return std::ranges::any_of(problem.loops, [&](const Dim& loop) {
    return loop.length >= lanes &&
           (problem.in.distance(loop.in) == 1 || problem.out.distance(loop.out) == 1);
  });
}

Attempt split_on_chip(const Planner& planner, const Problem& problem, Int lanes) {
  Attempt best;
  for (const Int length : lengths_of_columns(problem.axes.front().length, lanes)) {
    constexpr Intermediate where = Intermediate::on_chip;
    keep_better(best, fuse(planner, problem,
                           problem.filter ? convolution_parts(problem, length, where, lanes)
                                          : split_parts(problem, length, where, lanes),
                           1));
  }
  return best;
}

}  // namespace

Attempt fill_lanes(Planner& planner, const Problem& problem) {
  const Int lanes = most_lanes(problem.precision, planner.profile());
  if (lanes == 1 || product(lengths_of(problem.axes)) < least_elements || problem.resolved > 1 ||
      has_neighbours(problem, lanes) || !may_fuse(planner, problem))
    return {};
  Attempt best = problem.axes.size() > 1 ? fused(planner, problem, Format::planar, std::identity{})
                                         : split_on_chip(planner, problem, lanes);
  // The class of a few members is priced at a count that fills any kernel's lanes, but begins at 2.
  // Lines that are too long for a lane have no such rival.
  const Int longest = schedulers_for(planner.profile())
                          .front()
                          ->limits(problem.precision, planner.profile())
                          .longest_line;
  if (best && problem.has_batch() && problem.lines() <= few_members &&
      product(lengths_of(problem.axes)) <= longest * (problem.real ? 2 : 1))
    best->cycles = (best->cycles + planner.profile().launch_cycles) / 2;
  return best;
}

}  // namespace fftsmith
