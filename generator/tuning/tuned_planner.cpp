#include "generator/tuning/tuned_planner.hpp"

#include <algorithm>
#include <map>

#include "generator/plan/batch.hpp"
#include "generator/plan/choices.hpp"
#include "generator/plan/cost.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// Bounds on the search for alternatives: those returned, and the plans made to find them.
constexpr std::size_t most_alternatives = 12;
constexpr std::size_t most_plans = 48;

double cycles_per_member(const Pipeline& pipeline) {
  return pipeline.solution.cycles / as_real(pipeline.planned_members);
}

/// A smooth line that fits one kernel is not split unless it is strided.
bool is_promised_one_kernel(const Planner& planner, const Geometry& geometry, Precision precision,
                            const Pipeline& pipeline) {
  const auto* kernel = std::get_if<FftKernel>(&pipeline.solution.steps.front());
  if (pipeline.solution.sweeps() > 1) return false;
  if (std::holds_alternative<FusedKernel>(pipeline.solution.steps.front())) {
    // That is how a lone line fills a CPU's lanes.
    const Int length = geometry.lengths[geometry.axes.front()];
    return geometry.axes.size() == 1 && !geometry.filter && is_smooth(length) &&
           length <= split_threshold(precision, planner.profile());
  }
  if (kernel == nullptr) return true;
  const Problem& problem = kernel->problem;
  return problem.axes.size() == 1 && !problem.filter && is_smooth(problem.axes.front().length) &&
         !starves_memory(planner, pipeline.solution);
}

}  // namespace

std::vector<FftKernel*> kernels_of(Pipeline& pipeline, bool with_parts) {
  std::vector<FftKernel*> kernels;
  for (Step& step : pipeline.solution.steps) {
    if (auto* kernel = std::get_if<FftKernel>(&step)) kernels.push_back(kernel);
    std::visit(
        [&](auto& whole) {
          if constexpr (requires { whole.parts; }) {
            for (std::size_t i = 0; with_parts && i < whole.parts.size(); ++i)
              kernels.push_back(&whole.parts[i]);
          }
        },
        step);
  }
  return kernels;
}

KernelSet kernel_set_of(Pipeline pipeline) {
  KernelSet kernel_set;
  for (const FftKernel* kernel : kernels_of(pipeline, true))
    kernel_set.insert(role_of(shape_of(kernel->problem)));
  if (pipeline.solution.sweeps() > pipeline.solution.steps.size())
    kernel_set.insert(sharing_role());
  return kernel_set;
}

TunedPlanner::TunedPlanner(const Transform& transform, const Geometry& geometry,
                           const DeviceProfile& profile, const Options& options, Aim aim)
    : TunedPlanner(transform, geometry, profile, options, aim, users_sources(options, profile)) {}

TunedPlanner::TunedPlanner(const Transform& transform, const Geometry& geometry,
                           const DeviceProfile& profile, const Options& options, Aim aim,
                           std::vector<Source> users)
    : transform_(transform),
      geometry_(geometry),
      options_(options),
      aim_(aim),
      planner_(profile, scratch_cap_of(options)),
      sources_(std::move(users)),
      users_sources_(sources_.size()) {
  if (Source own = built_in_source(options, profile)) sources_.push_back(std::move(own));
}

std::vector<Pipeline> TunedPlanner::plan() {
  std::vector<Pipeline> pipelines = plan_transform(
      planner_, transform_, geometry_, directions_of(transform_, options_.only_direction), aim_);
  if (sources_.empty() || geometry_.axes.empty()) return pipelines;
  for (Pipeline& pipeline : pipelines) {
    // The built-in records were measured without clusters, and so must not take them away.
    for (const Decision& decision : decisions(key_of(pipeline), pipeline.solution.has_clusters())) {
      const auto* kernel_set = std::get_if<KernelSet>(&decision);
      if (kernel_set == nullptr) continue;
      if (*kernel_set == kernel_set_of(pipeline) ||
          is_promised_one_kernel(planner_, geometry_, transform_.precision, pipeline))
        break;
      if (std::optional<Pipeline> recorded = pipeline_made_of(pipeline, *kernel_set)) {
        pipeline = std::move(*recorded);
        break;
      }
    }
    apply_recorded_choices(pipeline);
  }
  return pipelines;
}

std::vector<Pipeline> TunedPlanner::alternatives(const Pipeline& pipeline) {
  // Each plan leads to others: those with one more of its kernels banned. The cheapest go first.
  std::multimap<double, KernelSet> open{{0, {}}};
  std::set<KernelSet> bans_seen;
  std::set<KernelSet> kernel_sets_seen{kernel_set_of(pipeline)};
  std::vector<Pipeline> found;
  for (std::size_t plans = 0; plans < most_plans && !open.empty(); ++plans) {
    const KernelSet banned = open.extract(open.begin()).mapped();
    const std::optional<Pipeline> best = pipeline_admitting(
        pipeline, [&](const KernelRole& role) { return !banned.contains(role); });
    if (!best || cycles_per_member(*best) > hopeless_ratio * cycles_per_member(pipeline)) continue;
    if (banned.empty() && is_promised_one_kernel(planner_, geometry_, transform_.precision, *best))
      break;

    const KernelSet kernel_set = kernel_set_of(*best);
    // plan() leaves the model's own favourite as it is.
    std::optional<Pipeline> replayed =
        banned.empty() ? best : pipeline_made_of(pipeline, kernel_set);
    if (replayed && kernel_sets_seen.insert(kernel_set_of(*replayed)).second)
      found.push_back(std::move(*replayed));
    for (const KernelRole& role : kernel_set) {
      KernelSet more = banned;
      more.insert(role);
      if (bans_seen.insert(more).second) open.emplace(cycles_per_member(*best), std::move(more));
    }
  }
  std::ranges::stable_sort(found, {}, cycles_per_member);
  found.resize(std::min(found.size(), most_alternatives));
  for (Pipeline& other : found) apply_recorded_choices(other);
  return found;
}

RecordKey TunedPlanner::key_of(const Pipeline& pipeline) const {
  Geometry geometry = geometry_;
  if (aim_ == Aim::batch_class) geometry.lengths.front() = typical_batch(geometry_);
  return transform_key(transform_, geometry, pipeline.directions.front(), profile());
}

std::optional<Pipeline> TunedPlanner::pipeline_admitting(const Pipeline& like,
                                                         const Admits& admits) {
  planner_.admit_only([&](const KernelShape& shape) { return admits(role_of(shape)); },
                      admits(sharing_role()));
  std::optional<Pipeline> pipeline =
      pipeline_of(planner_, transform_, geometry_, like.directions, aim_);
  planner_.admit_only({});
  return pipeline;
}

std::optional<Pipeline> TunedPlanner::pipeline_made_of(const Pipeline& like,
                                                       const KernelSet& kernel_set) {
  return pipeline_admitting(like,
                            [&](const KernelRole& role) { return kernel_set.contains(role); });
}

/// Strategies are weighed on the model's choices alone, so a kernel's record changes that kernel
/// and nothing else.
void TunedPlanner::apply_recorded_choices(Pipeline& pipeline) {
  for (FftKernel* kernel : kernels_of(pipeline)) {
    const KernelShape shape = shape_of(kernel->problem);
    for (const Decision& decision : decisions(kernel_key(shape, profile()))) {
      const auto* choice = std::get_if<KernelChoice>(&decision);
      if (choice == nullptr || !is_valid_choice(shape, *choice, profile())) continue;
      kernel->choice = *choice;
      break;
    }
  }
}

std::vector<Decision> TunedPlanner::decisions(const RecordKey& key, bool only_users) {
  std::vector<RecordKey> keys{within_limits(key, options_)};
  if (keys.front() != key) keys.push_back(key);
  std::vector<Decision> found;
  for (std::size_t i = 0; i < (only_users ? users_sources_ : sources_.size()); ++i) {
    for (const RecordKey& one : keys)
      std::ranges::move(sources_[i](one), std::back_inserter(found));
    met_users_record_ = met_users_record_ || (i < users_sources_ && !found.empty());
  }
  return found;
}

std::vector<Pipeline> plan_with_records(const Transform& transform, const Geometry& geometry,
                                        const DeviceProfile& profile, const Options& options,
                                        const std::vector<Source>& users) {
  if (!users.empty()) {
    TunedPlanner exact(transform, geometry, profile, options, Aim::exact_batch, users);
    std::vector<Pipeline> pipelines = exact.plan();
    if (exact.met_users_record()) return pipelines;
  }
  return TunedPlanner(transform, geometry, profile, options, Aim::batch_class, users).plan();
}

}  // namespace fftsmith
