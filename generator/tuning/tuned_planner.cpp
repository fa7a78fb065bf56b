#include "generator/tuning/tuned_planner.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "generator/plan/choices.hpp"
#include "generator/plan/cost.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// Bounds on the search for alternatives: those returned, and the plans made to find them.
constexpr std::size_t most_alternatives = 12;
constexpr std::size_t most_plans = 48;

Int scratch_cap_of(const Options& options) {
  const std::size_t no_cap = as_size(std::numeric_limits<Int>::max());
  return static_cast<Int>(std::min(options.max_scratch_bytes.value_or(no_cap), no_cap));
}

double cycles_per_member(const Course& course) {
  return course.solution.cycles / as_real(course.members);
}

/// A smooth line that fits one kernel is not split unless it is strided.
bool is_promised_one_kernel(const Planner& planner, const Course& course) {
  const auto* kernel = std::get_if<FftKernel>(&course.solution.steps.front());
  if (course.solution.steps.size() > 1) return false;
  if (kernel == nullptr) return true;
  const Problem& problem = kernel->problem;
  return problem.axes.size() == 1 && !problem.filter && is_smooth(problem.axes.front().length) &&
         !starves_memory(planner, course.solution);
}

}  // namespace

std::vector<FftKernel*> kernels_of(Course& course) {
  std::vector<FftKernel*> kernels;
  for (Solution* solution : {&course.solution, &course.remainder}) {
    for (Step& step : solution->steps) {
      if (auto* kernel = std::get_if<FftKernel>(&step)) kernels.push_back(kernel);
    }
  }
  return kernels;
}

Makeup makeup_of(Course course) {
  Makeup makeup;
  for (const FftKernel* kernel : kernels_of(course))
    makeup.insert(role_of(shape_of(kernel->problem)));
  return makeup;
}

TunedPlanner::TunedPlanner(const Transform& transform, const Geometry& geometry,
                           const DeviceProfile& profile, const Options& options)
    : transform_(transform),
      geometry_(geometry),
      options_(options),
      planner_(profile, scratch_cap_of(options)),
      sources_(sources_of(options, profile)) {}

std::vector<Course> TunedPlanner::plan() {
  std::vector<Course> courses = plan_transform(planner_, transform_, geometry_,
                                               directions_of(transform_, options_.only_direction));
  if (sources_.empty() || geometry_.axes.empty()) return courses;
  for (Course& course : courses) {
    for (const Decision& decision : decisions(subject_of(course))) {
      const auto* makeup = std::get_if<Makeup>(&decision);
      if (makeup == nullptr) continue;
      if (*makeup == makeup_of(course) || is_promised_one_kernel(planner_, course)) break;
      if (std::optional<Course> recorded = course_made_of(course, *makeup)) {
        course = std::move(*recorded);
        break;
      }
    }
    apply_recorded_choices(course);
  }
  return courses;
}

std::vector<Course> TunedPlanner::alternatives(const Course& course) {
  // Each plan leads to others: those with one more of its kernels banned. The cheapest go first.
  std::multimap<double, Makeup> open{{0, {}}};
  std::set<Makeup> bans_seen;
  std::set<Makeup> makeups_seen{makeup_of(course)};
  std::vector<Course> found;
  for (std::size_t plans = 0; plans < most_plans && !open.empty(); ++plans) {
    const Makeup banned = open.extract(open.begin()).mapped();
    const std::optional<Course> best =
        course_admitting(course, [&](const KernelRole& role) { return !banned.contains(role); });
    if (!best || cycles_per_member(*best) > hopeless_ratio * cycles_per_member(course)) continue;
    if (banned.empty() && is_promised_one_kernel(planner_, *best)) break;

    const Makeup makeup = makeup_of(*best);
    // plan() leaves the model's own favourite as it is.
    std::optional<Course> replayed = banned.empty() ? best : course_made_of(course, makeup);
    if (replayed && makeups_seen.insert(makeup_of(*replayed)).second)
      found.push_back(std::move(*replayed));
    for (const KernelRole& role : makeup) {
      Makeup more = banned;
      more.insert(role);
      if (bans_seen.insert(more).second) open.emplace(cycles_per_member(*best), std::move(more));
    }
  }
  std::ranges::stable_sort(found, {}, cycles_per_member);
  found.resize(std::min(found.size(), most_alternatives));
  for (Course& other : found) apply_recorded_choices(other);
  return found;
}

Subject TunedPlanner::subject_of(const Course& course) const {
  return transform_subject(transform_, geometry_, course.directions.front(), profile());
}

std::optional<Course> TunedPlanner::course_admitting(const Course& like, const Admits& admits) {
  planner_.admit_only([&](const KernelShape& shape) { return admits(role_of(shape)); });
  std::optional<Course> course = course_of(planner_, transform_, geometry_, like.directions);
  planner_.admit_only({});
  return course;
}

std::optional<Course> TunedPlanner::course_made_of(const Course& like, const Makeup& makeup) {
  return course_admitting(like, [&](const KernelRole& role) { return makeup.contains(role); });
}

/// Strategies are weighed on the model's choices alone, so a kernel's record changes that kernel
/// and nothing else.
void TunedPlanner::apply_recorded_choices(Course& course) const {
  for (FftKernel* kernel : kernels_of(course)) {
    const KernelShape shape = shape_of(kernel->problem);
    for (const Decision& decision : decisions(kernel_subject(shape, profile()))) {
      const auto* choice = std::get_if<KernelChoice>(&decision);
      if (choice == nullptr || !is_valid_choice(shape, *choice, profile())) continue;
      kernel->choice = *choice;
      break;
    }
  }
}

std::vector<Decision> TunedPlanner::decisions(const Subject& subject) const {
  std::vector<Subject> subjects{within_limits(subject, options_)};
  if (subjects.front() != subject) subjects.push_back(subject);
  std::vector<Decision> found;
  for (const Source& source : sources_) {
    for (const Subject& one : subjects) std::ranges::move(source(one), std::back_inserter(found));
  }
  return found;
}

}  // namespace fftsmith
