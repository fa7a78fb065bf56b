#include "generator/tuning/search.hpp"

#include <algorithm>

#include "generator/plan/choices.hpp"
#include "generator/tuning/candidates.hpp"

namespace fftsmith {
namespace {

/// The share of the budget that other kernel sets may take, before any kernel is varied.
constexpr double kernel_set_share = 0.35;
/// A kernel set that is this much slower than the leader is given up.
constexpr double contending_ratio = 1.15;
constexpr std::size_t most_finalists = 3;
/// A smaller gain is not worth a record.
constexpr double winning_ratio = 0.99;
/// A first time this close to the incumbent's earns a comparison.
constexpr double challenging_ratio = 1.01;

using Measure = std::function<double(const PipelineTiming&)>;

/// One choice to vary: that of the steps of a pipeline that share a key, and so a record.
struct Tunable {
  RecordKey key;
  std::vector<std::size_t> steps;
  Candidates candidates;
  KernelChoice first_choice;
  KernelChoice choice;
  /// The time of `choice` over that of `first_choice`.
  double ratio = 1;
  bool is_exhausted = false;

  [[nodiscard]] double time_in(const PipelineTiming& timing) const {
    double sum = 0;
    for (const std::size_t step : steps) sum += timing.steps[step];
    return sum;
  }
};

/// A kernel set, with the fastest kernels found for it.
struct Contender {
  Pipeline pipeline;
  PipelineTiming timing;
  double handicap = 1;
  std::vector<Tunable> tunables{};

  [[nodiscard]] double score() const { return timing.total * handicap; }
};

struct Verdict {
  bool challenger_wins;
  /// The round of the median ratio.
  PipelineTiming incumbent;
  PipelineTiming challenger;
};

std::vector<Tunable> tunables_of(const Pipeline& pipeline, const DeviceProfile& profile) {
  std::vector<Tunable> tunables;
  for (std::size_t step = 0; step < pipeline.solution.steps.size(); ++step) {
    const auto* kernel = std::get_if<FftKernel>(&pipeline.solution.steps[step]);
    if (kernel == nullptr) continue;
    const KernelShape shape = shape_of(kernel->problem);
    const RecordKey key = kernel_key(shape, profile);
    const KernelChoice& choice = kernel->choice;
    if (const auto same = std::ranges::find(tunables, key, &Tunable::key); same != tunables.end()) {
      same->steps.push_back(step);
    } else {
      tunables.push_back({key, {step}, Candidates(shape, profile, choice), choice, choice});
    }
  }
  return tunables;
}

/// The pipeline as it would be planned with a record of this choice.
Pipeline with_choice(Pipeline pipeline, const RecordKey& key, const KernelChoice& choice,
                     const DeviceProfile& profile) {
  for (FftKernel* kernel : kernels_of(pipeline)) {
    const KernelShape shape = shape_of(kernel->problem);
    if (kernel_key(shape, profile) == key && is_valid_choice(shape, choice, profile))
      kernel->choice = choice;
  }
  return pipeline;
}

class Search {
 public:
  Search(TunedPlanner& planner, const Pipeline& baseline, Stopwatch& stopwatch,
         const std::function<double()>& spent)
      : planner_(planner), baseline_(baseline), stopwatch_(stopwatch), spent_(spent) {}

  std::vector<Finding> run() {
    baseline_timing_ = stopwatch_.start(baseline_);
    enter(baseline_, baseline_timing_);
    if (spent_() < 1) try_kernel_sets();
    while (spent_() < 1 && try_kernels()) {
    }
    return findings();
  }

 private:
  void enter(const Pipeline& pipeline, const PipelineTiming& timing) {
    contenders_.push_back(
        {pipeline, timing, handicap_of(pipeline), tunables_of(pipeline, planner_.profile())});
  }

  [[nodiscard]] double handicap_of(const Pipeline& pipeline) const {
    return baseline_.solution.scratch_bytes == 0 && pipeline.solution.scratch_bytes > 0
               ? scratch_handicap
               : 1;
  }

  void try_kernel_sets() {
    std::vector<Pipeline> waiting = planner_.alternatives(baseline_);
    // Scratch is not worth a trial where the model sees no gain at all.
    std::erase_if(waiting, [&](const Pipeline& pipeline) {
      return handicap_of(pipeline) > 1 && pipeline.solution.cycles > baseline_.solution.cycles;
    });
    for (auto next = waiting.begin(); next != waiting.end() && spent_() < 1;) {
      const auto count = std::min<Int>(waiting.end() - next, static_cast<Int>(stopwatch_.width()));
      const std::vector<Pipeline> pipelines(next, next + count);
      next += count;
      const std::vector<std::optional<PipelineTiming>> timings = stopwatch_.try_out(pipelines);
      for (std::size_t i = 0; i < pipelines.size(); ++i) {
        if (const auto& timing = timings[i]) enter(pipelines[i], *timing);
      }
      if (spent_() > kernel_set_share) break;
    }
  }

  /// Trials go to kernels in proportion to their time, and fall off quickly behind the leader.
  std::pair<Contender*, Tunable*> most_deserving() {
    const double lead = std::ranges::min_element(contenders_, {}, &Contender::score)->score();
    std::pair<Contender*, Tunable*> best{};
    double most = -1;
    for (Contender& contender : contenders_) {
      const double lag = contender.score() / lead;
      if (lag > contending_ratio) continue;
      for (Tunable& tunable : contender.tunables) {
        const double claim = tunable.time_in(contender.timing) / (1 + 50 * (lag - 1)) /
                             static_cast<double>(tunable.candidates.offered() + 4);
        if (tunable.is_exhausted || claim <= most) continue;
        most = claim;
        best = {&contender, &tunable};
      }
    }
    return best;
  }

  /// Returns whether there was anything left to try.
  bool try_kernels() {
    struct Trial {
      Contender* contender;
      Tunable* tunable;
      KernelChoice choice;
    };
    std::vector<Trial> trials;
    std::vector<Pipeline> pipelines;
    while (trials.size() < stopwatch_.width()) {
      const auto [contender, tunable] = most_deserving();
      if (tunable == nullptr) break;
      const std::optional<KernelChoice> choice = tunable->candidates.next(tunable->choice);
      tunable->is_exhausted = !choice;
      if (!choice) continue;
      trials.push_back({contender, tunable, *choice});
      pipelines.push_back(
          with_choice(contender->pipeline, tunable->key, *choice, planner_.profile()));
    }
    const std::vector<std::optional<PipelineTiming>> timings = stopwatch_.try_out(pipelines);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto& [contender, tunable, choice] = trials[i];
      const double bar = challenging_ratio * tunable->time_in(contender->timing);
      if (const auto& timing = timings[i]; timing && tunable->time_in(*timing) < bar)
        challenge(*contender, *tunable, choice);
    }
    return !trials.empty();
  }

  void challenge(Contender& contender, Tunable& tunable, const KernelChoice& choice) {
    Pipeline pipeline = with_choice(contender.pipeline, tunable.key, choice, planner_.profile());
    const Verdict verdict =
        judge(contender.pipeline, pipeline, 5, 1,
              [&](const PipelineTiming& timing) { return tunable.time_in(timing); });
    contender.timing = verdict.challenger_wins ? verdict.challenger : verdict.incumbent;
    if (!verdict.challenger_wins) return;
    contender.pipeline = std::move(pipeline);
    tunable.choice = choice;
    tunable.ratio *= tunable.time_in(verdict.challenger) / tunable.time_in(verdict.incumbent);
    tunable.is_exhausted = false;
  }

  /// A challenger must win three rounds in four, so that noise seldom makes a winner.
  Verdict judge(const Pipeline& incumbent, const Pipeline& challenger, int rounds, double handicap,
                const Measure& measure) {
    const bool is_slow = baseline_timing_.total > 100'000;
    auto pairs = stopwatch_.compare(incumbent, challenger, is_slow ? 3 : rounds);
    const auto ratio = [&](const std::pair<PipelineTiming, PipelineTiming>& pair) {
      return handicap * measure(pair.second) / measure(pair.first);
    };
    std::ranges::sort(pairs, {}, ratio);
    const auto& [first, second] = pairs[pairs.size() / 2];
    return {ratio(pairs[pairs.size() * 3 / 4]) < winning_ratio, first, second};
  }

  [[nodiscard]] static bool is_varied(const Tunable& tunable) {
    return tunable.choice != tunable.first_choice;
  }

  /// The best times so far owe something to luck, so the finalists meet the baseline afresh.
  std::vector<Finding> findings() {
    const Contender& first = contenders_.front();
    std::vector<const Contender*> finalists;
    for (const Contender& contender : contenders_) {
      const bool is_new =
          &contender != &first || std::ranges::any_of(contender.tunables, is_varied);
      if (is_new && contender.score() < contending_ratio * first.score())
        finalists.push_back(&contender);
    }
    std::ranges::sort(finalists, {}, &Contender::score);
    while (finalists.size() > most_finalists) finalists.pop_back();

    const Contender* winner = nullptr;
    Verdict best{false, baseline_timing_, baseline_timing_};
    double least = 1;
    for (const Contender* finalist : finalists) {
      const Verdict verdict =
          judge(baseline_, finalist->pipeline, 11, finalist->handicap, &PipelineTiming::total);
      const double ratio = finalist->handicap * verdict.challenger.total / verdict.incumbent.total;
      if (!verdict.challenger_wins || ratio >= least) continue;
      std::tie(winner, best, least) = std::tuple(finalist, verdict, ratio);
    }

    std::vector<Finding> found;
    for (std::size_t i = 0; winner != nullptr && i < winner->tunables.size(); ++i) {
      const Tunable& tunable = winner->tunables[i];
      const double time = best.challenger.steps[tunable.steps.front()];
      if (is_varied(tunable))
        found.push_back({tunable.key, tunable.choice, time, time / tunable.ratio});
    }
    found.push_back({planner_.key_of(baseline_),
                     kernel_set_of(winner != nullptr ? winner->pipeline : baseline_),
                     best.challenger.total, best.incumbent.total});
    return found;
  }

  TunedPlanner& planner_;
  const Pipeline& baseline_;
  Stopwatch& stopwatch_;
  const std::function<double()>& spent_;
  PipelineTiming baseline_timing_;
  /// The first began as the baseline.
  std::vector<Contender> contenders_;
};

}  // namespace

std::vector<Finding> search(TunedPlanner& planner, const Pipeline& baseline, Stopwatch& stopwatch,
                            const std::function<double()>& spent) {
  return Search(planner, baseline, stopwatch, spent).run();
}

}  // namespace fftsmith
