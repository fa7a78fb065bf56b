#include "generator/plan/whole_transform.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "generator/model/fail.hpp"
#include "generator/plan/filter_spectrum.hpp"

namespace fftsmith {
namespace {

/// Whether no member of the batch can overwrite the input of another.
bool members_are_independent(const Transform& transform, const Geometry& geometry) {
  if (transform.placement == Placement::out_of_place) return true;
  const Int pitch = geometry.input.strides.front() * geometry.input.element_bytes;
  if (pitch != geometry.output.strides.front() * geometry.output.element_bytes) return false;

  // The bytes that both sides of the first member span.
  Int begin = 0;
  Int end = 0;
  for (const Array* array : {&geometry.input, &geometry.output}) {
    const Int others = pitch * (array->lengths.front() - 1);
    begin = std::min(begin, array->lowest * array->element_bytes - std::min<Int>(others, 0));
    end = std::max(end, array->end_byte() - std::max<Int>(others, 0));
  }
  if (end - begin <= std::abs(pitch)) return true;

  // Members that interleave are safe if every element stays within its line.
  const Problem problem = problem_of(transform, geometry);
  return !transform.filter && !problem.has_windows() && lines_are_independent(problem);
}

/// Keeps the launches of a plan few enough to list and to enqueue quickly.
constexpr Int most_pieces = 1024;

using Groups = std::vector<std::vector<Direction>>;

/// The least cap, of those tried from `bytes` up, under which every group of directions has a plan.
Int cap_that_works(const DeviceProfile& profile, const Transform& transform,
                   const Geometry& geometry, const Groups& groups, Int bytes) {
  for (; bytes < profile.max_buffer_bytes / 2; bytes += bytes / 4 + 1) {
    Planner planner(profile, bytes);
    if (std::ranges::all_of(groups, [&](const std::vector<Direction>& group) {
          return pipeline_of(planner, transform, geometry, group).has_value();
        }))
      break;
  }
  return bytes;
}

[[noreturn]] void explain_failure(const Planner& planner, const Transform& transform,
                                  const Geometry& geometry, const Groups& groups,
                                  const std::vector<Direction>& failed) {
  Geometry piece = geometry;
  if (members_are_independent(transform, geometry))
    piece.lengths.front() = ceil_div(geometry.lengths.front(), most_pieces);
  DeviceProfile roomy = planner.profile();
  roomy.max_buffer_bytes = std::numeric_limits<Int>::max();
  Planner uncapped(roomy, roomy.max_buffer_bytes);
  if (const Attempt possible = solve_transform(uncapped, transform, piece, failed)) {
    const Int largest_buffer = planner.profile().max_buffer_bytes;
    if (possible->spectrum_bytes > largest_buffer) {
      fail(ErrorCode::does_not_fit,
           "the filter's spectrum needs {} bytes, but the device's largest buffer is {} bytes",
           possible->spectrum_bytes, largest_buffer);
    }
    const Int enough = cap_that_works(roomy, transform, geometry, groups, possible->scratch_bytes);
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

std::optional<Pipeline> pipeline_of(Planner& planner, const Transform& transform, Geometry geometry,
                                    const std::vector<Direction>& directions) {
  const Int batch = geometry.lengths.front();
  const bool is_divisible = members_are_independent(transform, geometry);
  const auto for_members = [&](Int members) {
    geometry.lengths.front() = members;
    return members == 0 ? Solution{} : solve_transform(planner, transform, geometry, directions);
  };
  const auto in_pieces_of = [&](Int members) -> std::optional<Pipeline> {
    Attempt piece = for_members(members);
    Attempt remainder = piece ? for_members(batch % members) : Attempt{};
    if (!remainder || (batch % members != 0 && !can_share_a_spectrum(*piece, *remainder)))
      return {};
    return Pipeline{directions, std::move(*piece), members, std::move(*remainder)};
  };
  if (std::optional<Pipeline> whole = in_pieces_of(batch)) return whole;

  const Attempt one = is_divisible && batch > 1 ? for_members(1) : Attempt{};
  if (!one) return {};
  const Int fitting =
      std::clamp<Int>(planner.scratch_cap() / std::max<Int>(one->scratch_bytes, 1), 1, batch - 1);
  // Scratch is not quite in proportion to the members, so the smallest pieces always get a try.
  const Int least = ceil_div(batch, most_pieces);
  for (Int most = std::max(fitting, least); most > 0;
       most = most > least ? std::max(most / 2, least) : 0) {
    // A remainder of nearly a piece's size is likely to want its spectrum in the same order.
    Int pieces = ceil_div(batch, most);
    if (std::optional<Pipeline> pipeline = in_pieces_of(ceil_div(batch, pieces))) return pipeline;
    while (pieces <= most_pieces && batch % pieces != 0) ++pieces;
    if (!transform.filter || pieces > most_pieces) continue;
    if (std::optional<Pipeline> pipeline = in_pieces_of(batch / pieces)) return pipeline;
  }
  return {};
}

std::vector<Pipeline> plan_transform(Planner& planner, const Transform& transform,
                                     const Geometry& geometry,
                                     const std::vector<Direction>& directions) {
  Groups groups{directions};
  if (inverse_of(transform.kind) != transform.kind && directions.size() == 2) {
    groups = {{directions.front()}, {directions.back()}};
  }
  std::vector<Pipeline> pipelines;
  for (const std::vector<Direction>& group : groups) {
    std::optional<Pipeline> pipeline = pipeline_of(planner, transform, geometry, group);
    if (!pipeline) explain_failure(planner, transform, geometry, groups, group);
    pipelines.push_back(std::move(*pipeline));
  }
  return pipelines;
}

}  // namespace fftsmith
