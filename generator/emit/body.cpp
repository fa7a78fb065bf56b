#include "generator/emit/body.hpp"

#include "generator/emit/factors.hpp"
#include "generator/emit/link_text.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

const char* verb(bool stores) { return stores ? "store" : "load"; }

std::string position_member(bool stores, std::size_t axis) {
  return format("{}_position{}", verb(stores), axis == 0 ? "" : std::to_string(axis));
}

/// Declares each loop's coordinate as i0, i1 and so on.
Statements loop_coordinates(Draft& draft, std::vector<Dim> loops, const Sharing& sharing) {
  if (loops.empty()) return {};
  // If no group straddles the first loop, only the group's number needs dividing.
  const bool tiled = loops.size() > 1 && sharing.tiles(loops.front());
  Statements statements;
  if (tiled) {
    loops.front().length /= sharing.lines;
    loops.front().per_member /= sharing.lines;
  } else {
    statements.push_back(format("const count_t number = {} + line;", sharing.first_line()));
  }
  Statements digits = draft.digits_of(tiled ? "group" : "number", loops);
  if (tiled) digits.front() = Sum().add(digits.front(), sharing.lines).add("line").text();
  for (std::size_t i = 0; i < digits.size(); ++i)
    statements.push_back(format("const index_t i{} = {};", i, digits[i]));
  return statements;
}

}  // namespace

std::string Sharing::first_line() const {
  if (per_group % lines == 0) return Sum().add("group", lines).text();
  if (rounds() == 1) return Sum().add("group", per_group).text();
  return format("group / {0} * {1} + group % {0} * {2}", rounds(), per_group, lines);
}

void Body::count_lines() {
  if (!sharing.has_spare()) return;
  const Int rounds = sharing.rounds();
  out.line("const int lines_here = {};",
           rounds > 1 ? format("group % {} < {} ? {} : {}", rounds, rounds - 1, sharing.lines,
                               sharing.per_group % sharing.lines)
           : sharing.member_lines % sharing.per_group == 0
               ? std::to_string(sharing.per_group)
               : format("min({} - {}, (count_t){})", draft.for_all_members(sharing.member_lines),
                        Sum().add("group", sharing.per_group).text(), sharing.per_group));
}

std::string Body::chain(bool stores) {
  const Side& side = memory(stores).side;
  NextLink next{.positions = side.position_strides.size()};
  const auto define = [&](const LinkText& text, bool is_last) {
    std::string parameters = "const io_t* io, index_t at";
    for (std::size_t axis = 0; axis < next.positions; ++axis)
      parameters += ", index_t " + next.position(axis);
    next.function =
        draft.define(stores ? "void" : "pair_t", verb(stores) + (is_last ? "" : "_" + text.name),
                     parameters + (stores ? ", pair_t v" : ""), text.statements, text.comment);
  };

  LinkText last{"memory", "", memory(stores).access()};
  Sum offset;
  for (std::size_t axis = 0; axis < next.positions; ++axis)
    offset.add(next.position(axis), side.position_strides[axis]);
  if (side.has_positions())
    last.statements.insert(last.statements.begin(), format("at += {};", offset.text()));
  define(last, side.links.empty());
  for (const AxisLink& link : side.links) {
    next.axis = link.axis;
    define(link_text(draft, memory(stores), link.link, next), &link == &side.links.back());
  }
  return next.function;
}

std::string Body::address(bool stores, const std::string& place,
                          const std::vector<Move>& moves) const {
  const Side& side = (stores ? output : input).side;
  Sum at(draft.is_wide());
  at.add(place + "." + verb(stores));
  for (const auto& [variable, pitch] : moves) at.add(variable, pitch.stride);
  std::string text = at.text();
  for (std::size_t axis = 0; axis < side.position_strides.size(); ++axis)
    text += ", " + position(stores, place, moves, axis);
  return text;
}

std::string Body::position(bool stores, const std::string& place, const std::vector<Move>& moves,
                           std::size_t axis) const {
  Sum sum(draft.is_wide());
  sum.add(place + "." + position_member(stores, axis));
  for (const auto& [variable, pitch] : moves)
    sum.add(variable, pitch.axis == axis ? pitch.position : 0);
  return sum.text();
}

std::string Body::load(const std::string& place, const std::vector<Move>& moves) {
  return format("{}(io, {})", chain(false), address(false, place, moves));
}

std::string Body::store(const std::string& place, const std::vector<Move>& moves,
                        const std::string& value) {
  return format("{}(io, {}, {});", chain(true), address(true, place, moves), value);
}

std::string Body::locate() {
  Statements statements = loop_coordinates(draft, problem.loops, sharing);
  statements.emplace_back("line_t place;");
  line_members_.clear();
  const auto add_member = [&](const std::string& name, const auto& coefficient,
                              const Side& side = {}) {
    Sum sum;
    for (std::size_t i = 0; i < problem.loops.size(); ++i)
      sum.add(format("i{}", i), coefficient(problem.loops[i]));
    // Local memory begins with the group's own members, and a ring goes back to its first slot.
    sum.add(format("(index_t)({})", digit_of("group", sharing.rounds() * side.slots, 0, true)),
            -side.slots * side.group_elements);
    draft.add_line_member(line_members_.emplace_back(name));
    statements.push_back(format("place.{} = {};", name, sum.text()));
  };
  for (const Port* port : {&input, &output}) {
    add_member(
        verb(port->stores), [&](const Dim& loop) { return port->pitch(loop).stride; }, port->side);
    for (std::size_t axis = 0; axis < port->side.position_strides.size(); ++axis) {
      add_member(position_member(port->stores, axis), [&](const Dim& loop) {
        return port->pitch(loop).axis == axis ? port->pitch(loop).position : 0;
      });
    }
  }
  if (problem.resolved > 1) add_member("frequency", [](const Dim& loop) { return loop.frequency; });
  if (problem.filter && has_spectrum_rows(problem)) {
    const Int row = problem.axes.front().length * problem.filter->stride;
    add_member("spectrum", [&](const Dim& loop) { return loop.spectrum + loop.frequency * row; });
  }
  statements.emplace_back("return place;");
  return draft.define("line_t", "locate", "const io_t* io, count_t group, uint line", statements,
                      "Where a line of a group begins.");
}

void Body::need_tile(Int elements) {
  has_tile_ = true;
  draft.add_local_array("complex_t", "tile", elements,
                        complex_bytes(problem.precision) * draft.lanes());
}

std::string Body::finish(const std::string& name, const std::string& comment,
                         const std::string& group) {
  const std::string parameters =
      format("const io_t* io, {}count_t group", has_tile_ ? "__local complex_t* tile, " : "");
  return format("{}(&io, {}{});",
                draft.define("void", name, parameters, {out.text()}, comment, "BODY"),
                has_tile_ ? "tile, " : "", group);
}

}  // namespace fftsmith
