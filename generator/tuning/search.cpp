#include "generator/tuning/search.hpp"

#include <algorithm>
#include <limits>

#include "generator/plan/choices.hpp"
#include "generator/tuning/candidates.hpp"

namespace fftsmith {
namespace {

/// The share of the budget that other makeups may take, before any kernel is varied.
constexpr double makeup_share = 0.35;
/// A makeup that is this much slower than the leader is given up.
constexpr double contending_ratio = 1.15;
constexpr std::size_t most_finalists = 3;
/// A smaller gain is not worth a record.
constexpr double winning_ratio = 0.99;
/// A first time this close to the incumbent's earns a comparison.
constexpr double challenging_ratio = 1.01;

using Measure = std::function<double(const CourseTiming&)>;

/// One choice to vary: that of the steps of a course that share a subject, and so a record.
struct Knob {
  Subject subject;
  std::vector<std::size_t> steps;
  Candidates candidates;
  KernelChoice first_choice;
  KernelChoice choice;
  /// The time of `choice` over that of `first_choice`.
  double ratio = 1;
  bool is_exhausted = false;

  [[nodiscard]] double time_in(const CourseTiming& timing) const {
    double sum = 0;
    for (const std::size_t step : steps) sum += timing.steps[step];
    return sum;
  }
};

/// A makeup, with the fastest kernels found for it.
struct Contender {
  Course course;
  CourseTiming timing;
  double handicap = 1;
  std::vector<Knob> knobs{};

  [[nodiscard]] double score() const { return timing.total * handicap; }
};

struct Verdict {
  bool challenger_wins;
  /// The round of the median ratio.
  CourseTiming incumbent;
  CourseTiming challenger;
};

std::vector<Knob> knobs_of(const Course& course, const DeviceProfile& profile) {
  std::vector<Knob> knobs;
  for (std::size_t step = 0; step < course.solution.steps.size(); ++step) {
    const auto* kernel = std::get_if<FftKernel>(&course.solution.steps[step]);
    if (kernel == nullptr) continue;
    const KernelShape shape = shape_of(kernel->problem);
    const Subject subject = kernel_subject(shape, profile);
    const KernelChoice& choice = kernel->choice;
    if (const auto same = std::ranges::find(knobs, subject, &Knob::subject); same != knobs.end()) {
      same->steps.push_back(step);
    } else {
      knobs.push_back({subject, {step}, Candidates(shape, profile, choice), choice, choice});
    }
  }
  return knobs;
}

/// The course as it would be planned with a record of this choice.
Course with_choice(Course course, const Subject& subject, const KernelChoice& choice,
                   const DeviceProfile& profile) {
  for (FftKernel* kernel : kernels_of(course)) {
    const KernelShape shape = shape_of(kernel->problem);
    if (kernel_subject(shape, profile) == subject && is_valid_choice(shape, choice, profile))
      kernel->choice = choice;
  }
  return course;
}

class Search {
 public:
  Search(TunedPlanner& planner, const Course& baseline, Stopwatch& stopwatch,
         const std::function<double()>& spent)
      : planner_(planner), baseline_(baseline), stopwatch_(stopwatch), spent_(spent) {}

  std::vector<Finding> run() {
    baseline_timing_ = stopwatch_.start(baseline_);
    enter(baseline_, baseline_timing_);
    if (spent_() < 1) try_makeups();
    while (spent_() < 1 && try_kernels()) {
    }
    return findings();
  }

 private:
  void enter(const Course& course, const CourseTiming& timing) {
    contenders_.push_back(
        {course, timing, handicap_of(course), knobs_of(course, planner_.profile())});
  }

  [[nodiscard]] double handicap_of(const Course& course) const {
    return baseline_.solution.scratch_bytes == 0 && course.solution.scratch_bytes > 0
               ? scratch_handicap
               : 1;
  }

  void try_makeups() {
    std::vector<Course> waiting = planner_.alternatives(baseline_);
    // Scratch is not worth a trial where the model sees no gain at all.
    std::erase_if(waiting, [&](const Course& course) {
      return handicap_of(course) > 1 && course.solution.cycles > baseline_.solution.cycles;
    });
    for (auto next = waiting.begin(); next != waiting.end() && spent_() < 1;) {
      const auto count = std::min<Int>(waiting.end() - next, static_cast<Int>(stopwatch_.width()));
      const std::vector<Course> courses(next, next + count);
      next += count;
      const std::vector<std::optional<CourseTiming>> timings = stopwatch_.try_out(courses);
      for (std::size_t i = 0; i < courses.size(); ++i) {
        if (timings[i]) enter(courses[i], *timings[i]);
      }
      if (spent_() > makeup_share) break;
    }
  }

  /// Trials go to kernels in proportion to their time, and fall off quickly behind the leader.
  std::pair<Contender*, Knob*> most_deserving() {
    const double lead = std::ranges::min_element(contenders_, {}, &Contender::score)->score();
    std::pair<Contender*, Knob*> best{};
    double most = -1;
    for (Contender& contender : contenders_) {
      const double lag = contender.score() / lead;
      if (lag > contending_ratio) continue;
      for (Knob& knob : contender.knobs) {
        const double claim = knob.time_in(contender.timing) / (1 + 50 * (lag - 1)) /
                             static_cast<double>(knob.candidates.dealt() + 4);
        if (knob.is_exhausted || claim <= most) continue;
        most = claim;
        best = {&contender, &knob};
      }
    }
    return best;
  }

  /// Returns whether there was anything left to try.
  bool try_kernels() {
    struct Trial {
      Contender* contender;
      Knob* knob;
      KernelChoice choice;
    };
    std::vector<Trial> trials;
    std::vector<Course> courses;
    while (trials.size() < stopwatch_.width()) {
      const auto [contender, knob] = most_deserving();
      if (knob == nullptr) break;
      const std::optional<KernelChoice> choice = knob->candidates.next(knob->choice);
      knob->is_exhausted = !choice;
      if (!choice) continue;
      trials.push_back({contender, knob, *choice});
      courses.push_back(with_choice(contender->course, knob->subject, *choice, planner_.profile()));
    }
    const std::vector<std::optional<CourseTiming>> timings = stopwatch_.try_out(courses);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto& [contender, knob, choice] = trials[i];
      if (timings[i] &&
          knob->time_in(*timings[i]) < challenging_ratio * knob->time_in(contender->timing)) {
        challenge(*contender, *knob, choice);
      }
    }
    return !trials.empty();
  }

  void challenge(Contender& contender, Knob& knob, const KernelChoice& choice) {
    Course course = with_choice(contender.course, knob.subject, choice, planner_.profile());
    const Verdict verdict = judge(contender.course, course, 5, 1,
                                  [&](const CourseTiming& timing) { return knob.time_in(timing); });
    contender.timing = verdict.challenger_wins ? verdict.challenger : verdict.incumbent;
    if (!verdict.challenger_wins) return;
    contender.course = std::move(course);
    knob.choice = choice;
    knob.ratio *= knob.time_in(verdict.challenger) / knob.time_in(verdict.incumbent);
    knob.is_exhausted = false;
  }

  /// A challenger must win three rounds in four, so that noise seldom makes a winner.
  Verdict judge(const Course& incumbent, const Course& challenger, int rounds, double handicap,
                const Measure& measure) {
    const bool is_slow = baseline_timing_.total > 100'000;
    auto pairs = stopwatch_.compare(incumbent, challenger, is_slow ? 3 : rounds);
    const auto ratio = [&](const std::pair<CourseTiming, CourseTiming>& pair) {
      return handicap * measure(pair.second) / measure(pair.first);
    };
    std::ranges::sort(pairs, {}, ratio);
    const auto& [first, second] = pairs[pairs.size() / 2];
    return {ratio(pairs[pairs.size() * 3 / 4]) < winning_ratio, first, second};
  }

  [[nodiscard]] static bool is_varied(const Knob& knob) { return knob.choice != knob.first_choice; }

  /// The best times so far owe something to luck, so the finalists meet the baseline afresh.
  std::vector<Finding> findings() {
    const Contender& first = contenders_.front();
    std::vector<const Contender*> finalists;
    for (const Contender& contender : contenders_) {
      const bool is_new = &contender != &first || std::ranges::any_of(contender.knobs, is_varied);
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
          judge(baseline_, finalist->course, 11, finalist->handicap, &CourseTiming::total);
      const double ratio = finalist->handicap * verdict.challenger.total / verdict.incumbent.total;
      if (!verdict.challenger_wins || ratio >= least) continue;
      std::tie(winner, best, least) = std::tuple(finalist, verdict, ratio);
    }

    std::vector<Finding> found;
    for (std::size_t i = 0; winner != nullptr && i < winner->knobs.size(); ++i) {
      const Knob& knob = winner->knobs[i];
      const double time = best.challenger.steps[knob.steps.front()];
      if (is_varied(knob)) found.push_back({knob.subject, knob.choice, time, time / knob.ratio});
    }
    found.push_back({planner_.subject_of(baseline_),
                     makeup_of(winner != nullptr ? winner->course : baseline_),
                     best.challenger.total, best.incumbent.total});
    return found;
  }

  TunedPlanner& planner_;
  const Course& baseline_;
  Stopwatch& stopwatch_;
  const std::function<double()>& spent_;
  CourseTiming baseline_timing_;
  /// The first began as the baseline.
  std::vector<Contender> contenders_;
};

}  // namespace

std::vector<Finding> search(TunedPlanner& planner, const Course& baseline, Stopwatch& stopwatch,
                            const std::function<double()>& spent) {
  return Search(planner, baseline, stopwatch, spent).run();
}

}  // namespace fftsmith
