#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <limits>

#include "generator/model/fail.hpp"
#include "generator/plan/batch.hpp"

namespace fftsmith {
namespace {

/// Keeps the launches of a plan few enough to list and to enqueue quickly.
constexpr Int most_pieces = 1024;

using Groups = std::vector<std::vector<Direction>>;

/// The least cap, of those tried from `bytes` up, under which every group of directions has a plan.
Int cap_that_works(const DeviceProfile& profile, const Transform& transform,
                   const Geometry& geometry, const Groups& groups, Int bytes) {
  for (; bytes < profile.max_buffer_bytes / 2; bytes += bytes / 4 + 1) {
    Planner planner(profile, bytes);
    if (std::ranges::all_of(groups, [&](const std::vector<Direction>& group) {
          return pipeline_of(planner, transform, geometry, group, Aim::batch_class).has_value();
        }))
      break;
  }
  return bytes;
}

[[noreturn]] void explain_failure(const Planner& planner, const Transform& transform,
                                  const Geometry& geometry, const Groups& groups,
                                  const std::vector<Direction>& failed) {
  const Geometry whole = with_outer_loops_in_batch(geometry);
  const Int members = members_are_independent(transform, whole)
                          ? ceil_div(whole.batch(), most_pieces)
                          : whole.batch();
  DeviceProfile roomy = planner.profile();
  roomy.max_buffer_bytes = std::numeric_limits<Int>::max();
  Planner uncapped(roomy, roomy.max_buffer_bytes);
  if (const Attempt possible =
          solve_transform(uncapped, transform, whole.with_batch(members), failed, members)) {
    const Int largest_buffer = planner.profile().max_buffer_bytes;
    if (possible->spectrum_bytes > largest_buffer) {
      fail(ErrorCode::does_not_fit,
           "the filter's spectrum needs {} bytes, but the device's largest buffer is {} bytes",
           possible->spectrum_bytes, largest_buffer);
    }
    const Int enough =
        cap_that_works(roomy, transform, geometry, groups, possible->scratch_for(members));
    const bool is_capped = enough <= largest_buffer;
    fail(ErrorCode::does_not_fit,
         "this transform needs scratch: {} bytes would do, but {} is {} bytes", enough,
         is_capped ? "the cap" : "the device's largest buffer",
         is_capped ? planner.scratch_cap() : largest_buffer);
  }
  const std::size_t callback_bytes = transform.load_callback.value_or(Callback{}).local_bytes +
                                     transform.store_callback.value_or(Callback{}).local_bytes;
  fail(ErrorCode::does_not_fit,
       "no kernel for this transform fits {} bytes of local memory on {}{}", roomy.local_bytes,
       roomy.name,
       callback_bytes == 0 ? ""
                           : fmt::format(", of which the callbacks ask for {}", callback_bytes));
}

}  // namespace

std::optional<Pipeline> pipeline_of(Planner& planner, const Transform& transform,
                                    const Geometry& geometry,
                                    const std::vector<Direction>& directions, Aim aim) {
  const Geometry whole = with_outer_loops_in_batch(geometry);
  const Int batch = whole.batch();
  const auto in_pieces_of = [&](std::optional<Int> members) -> std::optional<Pipeline> {
    Geometry piece = whole.with_batch(members.value_or(batch));
    if (aim == Aim::batch_class) piece.lengths.front() = typical_batch(piece);
    Attempt solution = solve_transform(planner, transform, piece, directions, members.value_or(1));
    if (!solution) return {};
    return Pipeline{directions, std::move(*solution), piece.batch(), members};
  };
  if (is_open_ended(transform, whole)) {
    std::optional<Pipeline> open = in_pieces_of({});
    if (open && open->solution.scratch_bytes <=
                    planner.scratch_cap() / std::min(batch, open->solution.most_members_in_scratch))
      return open;
  }
  if (std::optional<Pipeline> all = in_pieces_of(batch)) return all;

  const std::optional<Pipeline> one =
      batch > 1 && members_are_independent(transform, whole) ? in_pieces_of(1) : std::nullopt;
  if (!one) return {};
  const Int fitting = std::clamp<Int>(
      planner.scratch_cap() / std::max<Int>(one->solution.scratch_bytes, 1), 1, batch - 1);
  // More members may be given other steps, so the smallest pieces always get a try.
  const Int least = ceil_div(batch, most_pieces);
  for (Int most = std::max(fitting, least); most > 0;
       most = most > least ? std::max(most / 2, least) : 0) {
    if (std::optional<Pipeline> pipeline = in_pieces_of(ceil_div(batch, ceil_div(batch, most))))
      return pipeline;
  }
  return {};
}

std::vector<Pipeline> plan_transform(Planner& planner, const Transform& transform,
                                     const Geometry& geometry,
                                     const std::vector<Direction>& directions, Aim aim) {
  Groups groups{directions};
  if (geometry.has_own_inverse() && directions.size() == 2) {
    groups = {{directions.front()}, {directions.back()}};
  }
  std::vector<Pipeline> pipelines;
  // Only if none of them is left out can a conversion move interleaved members by vectors.
  const Geometry whole = with_outer_loops_in_batch(geometry);
  if (geometry.axes.empty() && transform.placement == Placement::out_of_place &&
      !transform.has_callbacks() && is_interleaved(geometry)) {
    if (Attempt all = solve_transform(planner, transform, with_batch_as_loop(whole), directions, 1))
      pipelines.push_back({directions, std::move(*all), whole.batch(), whole.batch(), true});
  }
  for (const std::vector<Direction>& group : groups) {
    std::optional<Pipeline> pipeline = pipeline_of(planner, transform, geometry, group, aim);
    if (!pipeline) explain_failure(planner, transform, geometry, groups, group);
    pipelines.push_back(std::move(*pipeline));
  }
  return pipelines;
}

}  // namespace fftsmith
