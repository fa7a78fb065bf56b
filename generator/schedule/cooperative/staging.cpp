#include "generator/schedule/cooperative/staging.hpp"

#include <algorithm>

#include "generator/emit/slots.hpp"
#include "generator/model/format.hpp"
#include "generator/schedule/cooperative/footprint.hpp"

namespace fftsmith {
namespace {

struct Walk {
  Counter counter;
  Pitch pitch;
  /// None for the lines.
  std::optional<std::size_t> axis{};
};

/// The axes and the lines, the closest in memory first.
std::vector<Walk> walks_of(const Port& port, Int lines) {
  const Problem& problem = port.problem;
  std::vector<Walk> walks;
  walks.reserve(problem.axes.size() + 1);
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis)
    walks.push_back(
        {{axis_name(problem, axis), port.length(axis)}, port.pitch(problem.axes[axis]), axis});
  if (lines > 1) walks.push_back({{"line", lines}, port.pitch(problem.loops.front())});
  std::ranges::stable_sort(walks, {},
                           [&](const Walk& walk) { return port.side.distance(walk.pitch); });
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
PassText text_of(Body& body, const Tile& tile, std::vector<Walk> walks, Int apart, bool stores) {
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
  const Spacing spacing = last.axis && values > 1 ? Spacing{*last.axis, apart} : Spacing{};
  const std::string element = format(
      "{}(io, tile, {}, {}{}", define_staging(body.draft, body.memory(stores), tile, spacing),
      line.text(), staging_indices(body.problem), spacing.apart > 0 ? ", r" : "");
  const auto each = [&](std::string statement) {
    if (const Int rest = last.counter.extent % apart; rest > 0)
      statement =
          format("if (r < {} || {} < {}) {}", values - 1, last.counter.name, rest, statement);
    return values > 1 ? each_value(values, statement) : statement;
  };
  if (stores) {
    text.statements = {each(format("v[{}] = {});", r, element)),
                       each(body.store("place", moves, format("v[{}]", r)))};
  } else {
    text.load = each(format("v[{}] = {};", r, body.load("place", moves)));
    text.loaded_values = values;
    text.statements = {each(format("{}, v[{}]);", element, r))};
  }
  return text;
}

}  // namespace

StagingText staging_text(Body& body, const Tile& tile, const KernelChoice& choice, bool stores) {
  const Problem& problem = body.problem;
  const std::vector<Walk> walks = walks_of(body.memory(stores), choice.lines);
  const Walk& last = walks.back();
  const Int extent = last.counter.extent;
  // Lines that pass the end of a loop do not lie evenly apart.
  const bool straddles = problem.loops.size() > 1 && !body.sharing.tiles(problem.loops.front());
  const Int unit = last.axis   ? spacing_unit(body.memory(stores), tile, *last.axis)
                   : straddles ? extent
                               : 1;
  const Int apart = best_spacing(walks, unit, choice.group_size,
                                 butterflies_in_flight(1, complex_bytes(problem.precision)) + 1);

  StagingText text{text_of(body, tile, walks, apart, stores), {}};
  if (!last.axis && apart < extent && body.sharing.has_spare())
    text.for_last_group = text_of(body, tile, walks, extent, stores);
  return text;
}

}  // namespace fftsmith
