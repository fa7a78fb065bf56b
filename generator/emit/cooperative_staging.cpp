#include "generator/emit/cooperative_staging.hpp"

#include <algorithm>

#include "generator/emit/chains.hpp"
#include "generator/emit/slots.hpp"
#include "generator/plan/footprint.hpp"

namespace fftsmith {
namespace {

using fmt::format;

struct Walk {
  Counter counter;
  Pitch pitch;
  /// None for the lines.
  std::optional<std::size_t> axis{};
};

/// The axes and the lines, the closest in memory first.
std::vector<Walk> walks_of(const Problem& problem, Int lines, bool stores) {
  const auto pitch = [&](const Dim& dim) {
    return stores ? problem.store_pitch(dim) : problem.load_pitch(dim);
  };
  std::vector<Walk> walks;
  walks.reserve(problem.axes.size() + 1);
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    walks.push_back({{axis_name(problem, axis), staged_length(problem, axis, stores)},
                     pitch(problem.axes[axis]),
                     axis});
  }
  if (lines > 1) walks.push_back({{"line", lines}, pitch(problem.loops.front())});
  const Side& side = stores ? problem.stored() : problem.loaded();
  std::ranges::stable_sort(walks, {}, [&](const Walk& walk) { return side.distance(walk.pitch); });
  return walks;
}

/// How far apart the values of the last walk are that one item takes: the multiple of `unit` that
/// costs the group the fewest instructions.
Int best_spacing(const std::vector<Walk>& walks, Int unit, Int group_size, Int most_values) {
  constexpr Int to_find = 20;
  constexpr Int to_move = 5;
  const Int extent = walks.back().counter.extent;
  Int row = 1;
  for (std::size_t i = 0; i + 1 < walks.size(); ++i) row *= walks[i].counter.extent;
  const auto instructions = [&](Int apart) {
    // Idle warps cost nothing of their own, but wait for the others.
    const Int items =
        round_up(row * apart, std::min<Int>(32, group_size)) + round_up(row * apart, group_size);
    return items * (to_find + to_move * ceil_div(extent, apart));
  };
  Int best = extent;
  for (Int values = 2; values <= most_values; ++values) {
    const Int apart = round_up(ceil_div(extent, values), unit);
    if (apart < extent && instructions(apart) < instructions(best)) best = apart;
  }
  return best;
}

/// An item takes the values of the last walk that lie `apart`, counted by r.
PassText text_of(const Draft& draft, std::vector<Walk> walks, Int apart, bool is_spaced,
                 bool stores) {
  const Walk last = walks.back();
  const Int values = ceil_div(last.counter.extent, apart);
  walks.back().counter.extent = apart;
  PassText text{.comment = stores ? "From the tile to memory." : "From memory to the tile.",
                .values = values,
                .needs_place = true};
  std::vector<Move> moves;
  Sum line;
  for (const auto& [counter, pitch, axis] : walks) {
    text.counters.push_back(counter);
    if (!axis) {
      line.add("line");
    } else {
      moves.push_back({counter.name, pitch});
    }
  }
  if (values > 1) moves.push_back({"r", last.pitch * apart});
  if (values > 1 && !last.axis) line.add("r", apart);

  const std::string r = values > 1 ? "r" : "0";
  const std::string element = format("io, tile, {}, {}{}", line.text(),
                                     staging_indices(draft.problem()), is_spaced ? ", " + r : "");
  const std::string memory = chain_arguments(draft, stores, "place", moves);
  const auto each = [&](std::string statement) {
    if (const Int rest = last.counter.extent % apart; rest > 0)
      statement =
          format("if (r < {} || {} < {}) {}", values - 1, last.counter.name, rest, statement);
    return values > 1 ? each_value(values, statement) : statement;
  };
  if (stores) {
    text.statements = {each(format("v[{}] = tile_get({});", r, element)),
                       each(format("store(io, {}, v[{}]);", memory, r))};
  } else {
    text.load = each(format("v[{}] = load(io, {});", r, memory));
    text.loaded_values = values;
    text.statements = {each(format("tile_put({}, v[{}]);", element, r))};
  }
  return text;
}

}  // namespace

StagingText staging_text(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores) {
  const Problem& problem = draft.problem();
  const std::vector<Walk> walks = walks_of(problem, choice.lines, stores);
  const Walk& last = walks.back();
  const Int extent = last.counter.extent;
  // Lines that pass the end of a loop do not lie evenly apart.
  const bool straddles =
      problem.loops.size() > 1 && problem.loops.front().length % choice.lines != 0;
  const Int unit = last.axis   ? spacing_unit(problem, tile, *last.axis, stores)
                   : straddles ? extent
                               : 1;
  const Int apart = best_spacing(walks, unit, choice.group_size,
                                 butterflies_in_flight(1, complex_bytes(problem.precision)) + 1);

  std::optional<Spacing> spacing;
  if (last.axis && apart < extent) spacing = {*last.axis, apart};
  define_staging(draft, tile, choice, stores, spacing);
  StagingText text{text_of(draft, walks, apart, spacing.has_value(), stores), {}};
  if (!last.axis && apart < extent && problem.lines() % choice.lines != 0)
    text.for_last_group = text_of(draft, walks, extent, false, stores);
  return text;
}

}  // namespace fftsmith
