#include "tools/bench/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <thread>

#include "tools/bench/reference.hpp"
#include "tools/common/errors.hpp"

namespace fftsmith::bench {
namespace {

/// Long enough for a GPU's clocks to rise after the pause for planning.
constexpr double warm_up_seconds = 0.03;
/// Long enough to hide the wait at a group's end.
constexpr double group_seconds = 0.005;

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Some runs feed on what the last one left: those in place, and those that may work in their
/// input, as the peers do from complex to real. Each makes the values larger,
/// so a group has to end before they overflow.
std::size_t most_runs_in_a_group(const Transform& transform) {
  if (transform.placement == Placement::out_of_place && transform.kind != Kind::complex_to_real) {
    return std::numeric_limits<std::size_t>::max();
  }
  double bits_per_run = 1;
  for (const std::size_t axis : tools::axes_of(transform)) {
    bits_per_run += std::log2(4 * static_cast<double>(transform.shape[axis])) / 2;
  }
  const double spare_bits = transform.precision == Precision::float32 ? 92 : 992;
  return static_cast<std::size_t>(std::max(1.0, spare_bits / bits_per_run));
}

/// One library on one problem.
class Contestant {
 public:
  Contestant(const Library& library, const Problem& problem)
      : library_(library), workspace_(*library.workspace), problem_(problem) {}

  /// Takes a step, unless an earlier one ended the library's row. An exception ends it.
  template <class... Arguments>
  void attempt(void (Contestant::*step)(const Arguments&...), const Arguments&... arguments) {
    if (result_.status != Status::ok && result_.status != Status::inaccurate) return;
    try {
      (this->*step)(arguments...);
    } catch (const Refusal& refusal) {
      result_ = {Status::refused, refusal.what()};
    } catch (const std::exception& error) {
      result_ = {Status::failed, tools::explain(error)};
    }
  }

  void run_first(const Signal& signal) {
    workspace_.load(signal);
    const double planning = seconds_for([this] { launch_ = library_.plan(problem_); });
    workspace_.poison_output(buffer_bytes(problem_));
    result_.first_result_seconds = planning + time_runs(1);
  }

  void verify(const Reference& reference) {
    const double error = reference.error(workspace_);
    result_.error = error;
    if (error > reference.limit) {
      result_.status = Status::wrong;
      result_.message = fmt::format("the error is {:.2g}", error);
    } else if (library_.role == Library::Role::subject && error > reference.bound) {
      result_.status = Status::inaccurate;
      result_.message =
          fmt::format("the error is {:.3g} and the bound {:.3g}", error, reference.bound);
    }
  }

  /// Also finds how many runs make a group.
  void warm_up() {
    const std::size_t most = most_runs_in_a_group(problem_.transform);
    const auto start = std::chrono::steady_clock::now();
    do {
      const double wanted = std::ceil(group_seconds / time_runs(runs_));
      runs_ = std::min(static_cast<std::size_t>(wanted), most);
    } while (std::chrono::steady_clock::now() - start <
             std::chrono::duration<double>(warm_up_seconds));
  }

  void time_group() { result_.samples.push_back(time_runs(runs_)); }

  [[nodiscard]] const Result& result() const { return result_; }

 private:
  /// The time for each of `runs` runs that are issued back to back, from fresh input.
  double time_runs(std::size_t runs) {
    workspace_.restore_input(buffer_bytes(problem_));
    workspace_.finish();
    const double total = seconds_for([&] {
      for (std::size_t run = 0; run < runs; ++run) launch_();
      workspace_.finish();
    });
    std::this_thread::sleep_for(library_.spin);
    return total / static_cast<double>(runs);
  }

  const Library& library_;
  Workspace& workspace_;
  const Problem& problem_;
  Launch launch_;
  std::size_t runs_ = 1;
  Result result_;
};

}  // namespace

Row measure(const Problem& problem, const std::vector<Library>& libraries, Signal& signal,
            std::size_t groups) {
  Problem unscaled = problem;
  if (!problem.transform.filter) unscaled.transform.norm = Norm::none;
  unscaled.options.only_direction = problem.direction();
  signal.prepare(unscaled);
  const Reference transformed = transform_reference(unscaled, signal);
  const Reference copied = copy_reference(unscaled.transform, signal);

  const Library& subject = libraries.front();
  std::vector<Library> entrants = libraries;
  // Only a single transform is short enough for its event to matter.
  if (problem.transform.batch == 1 && subject.plan_with_events)
    entrants.emplace_back(subject).plan = subject.plan_with_events;

  std::vector<Contestant> contestants;
  for (const Library& library : entrants) {
    Contestant& contestant = contestants.emplace_back(library, unscaled);
    contestant.attempt(&Contestant::run_first, signal);
    contestant.attempt(&Contestant::verify,
                       library.role == Library::Role::copy ? copied : transformed);
  }
  for (Contestant& contestant : contestants) contestant.attempt(&Contestant::warm_up);
  for (std::size_t group = 0; group < groups; ++group) {
    for (Contestant& contestant : contestants) contestant.attempt(&Contestant::time_group);
  }

  Row row{.problem = problem, .error_bound = transformed.bound};
  for (const Contestant& contestant : contestants) row.results.push_back(contestant.result());
  if (entrants.size() > libraries.size()) {
    row.seconds_with_events = row.results.back().seconds();
    row.results.pop_back();
  }
  if (subject.memory && row.results.front().seconds()) row.memory = subject.memory(unscaled);
  return row;
}

}  // namespace fftsmith::bench
