#include "generator/emit/chains.hpp"

#include <algorithm>

#include "generator/emit/link_text.hpp"
#include "generator/emit/spectrum.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// The fields are `in` or `out`, and `in_imag` or `out_imag` for a second plane.
void declare_memory(Draft& draft, const Side& side, bool stores) {
  const Problem& problem = draft.problem();
  const bool is_alone = !problem.in.shares_memory_with(problem.out) &&
                        problem.in.callback == nullptr && problem.out.callback == nullptr;
  const std::string type =
      format("__global {}{}*", stores || side.callback != nullptr ? "" : "const ",
             stored_type(side, side.scalars()));
  for (const bool imaginary : {false, true}) {
    if (imaginary && side.format != Format::planar) break;
    const std::string name = format("{}{}", stores ? "out" : "in", imaginary ? "_imag" : "");
    draft.add_buffer(type, name, side, imaginary, is_alone);
  }
}

std::vector<std::string> callback_access(Draft& draft, const Side& side, bool stores) {
  const std::string name = stores ? "out" : "in";
  draft.add_field("long", name + "_offset", name + "_offset");
  draft.add_parameter(format("__global void* {}_data", name), argument::CallbackData{stores});
  draft.add_field("__global void*", name + "_data", name + "_data");

  std::string arguments = "io->" + name;
  if (side.format == Format::planar) arguments += format(", io->{}_imag", name);
  arguments += format(", io->{0}_offset + at, io->{0}_data", name);
  if (stores) {
    arguments += side.format == Format::interleaved ? ", v" : ", v.x";
    if (side.format == Format::planar) arguments += ", v.y";
  }
  if (const auto bytes = static_cast<Int>(side.callback->local_bytes); bytes > 0) {
    // The widest type, so that the callback may cast it to any.
    draft.add_local_array("long16", name + "_local", ceil_div(bytes, 128), 128);
    draft.add_field("__local void*", name + "_local", name + "_local");
    arguments += format(", io->{}_local", name);
  }
  if (stores) return {format("fftsmith_store({});", arguments)};
  const std::string call = format("fftsmith_load({})", arguments);
  return {
      format("return {};", side.format == Format::real ? format("(pair_t)({}, 0)", call) : call)};
}

std::vector<std::string> direct_access(Draft& draft, const Side& side, bool stores) {
  const auto read = [&](const char* plane) {
    return draft.decoded(side, side.scalars(), format("io->{}[at]", plane));
  };
  const auto write = [&](const char* plane, const char* value) {
    return format("io->{}[at] = {};", plane, draft.encoded(side, side.scalars(), value));
  };
  if (side.format == Format::interleaved)
    return {stores ? write("out", "v") : format("return {};", read("in"))};
  const bool planar = side.format == Format::planar;
  if (stores) return {write("out", "v.x"), planar ? write("out_imag", "v.y") : ""};
  return {format("return (pair_t)({}, {});", read("in"), planar ? read("in_imag") : "0")};
}

void define_chain(Draft& draft, const Side& side, bool stores) {
  declare_memory(draft, side, stores);
  const std::string verb = stores ? "store" : "load";
  NextLink next{"", side.position_stride.has_value()};
  const auto define = [&](const LinkText& text, std::size_t links_so_far) {
    next.function = links_so_far == side.links.size() ? verb : verb + "_" + text.name;
    if (!draft.needs_defining(next.function)) next.function += std::to_string(links_so_far);
    draft.helpers().function(
        text.comment,
        format("{} {}(const io_t* io, index_t at{}{})", stores ? "void" : "pair_t", next.function,
               next.has_position ? ", index_t n" : "", stores ? ", pair_t v" : ""),
        text.statements);
  };

  LinkText memory{"memory", "",
                  side.callback != nullptr ? callback_access(draft, side, stores)
                                           : direct_access(draft, side, stores)};
  if (side.position_stride) {
    memory.statements.insert(memory.statements.begin(),
                             format("at += {};", Sum().add("n", *side.position_stride).text()));
  }
  define(memory, 0);
  for (std::size_t i = 0; i < side.links.size(); ++i)
    define(link_text(draft, side.links[i], next, stores), i + 1);
}

/// Declares each loop's coordinate as i0, i1 and so on.
std::vector<std::string> loop_coordinates(const std::vector<Dim>& loops, Int lines_per_group) {
  if (loops.empty()) return {};
  // If no group straddles the first loop, only the group's number needs dividing.
  const bool tiled = loops.size() > 1 && loops.front().length % lines_per_group == 0;
  std::vector<std::string> statements;
  if (!tiled)
    statements.push_back(format("const count_t number = {};",
                                Sum().add("group", lines_per_group).add("line").text()));
  Int below = 1;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const bool holds_line = tiled && i == 0;
    const Int extent = loops[i].length / (holds_line ? lines_per_group : 1);
    std::string value = digit_of(tiled ? "group" : "number", below, extent, i + 1 == loops.size());
    if (holds_line) value = Sum().add(value, lines_per_group).add("line").text();
    statements.push_back(format("const index_t i{} = {};", i, value));
    below *= extent;
  }
  return statements;
}

}  // namespace

void define_chains(Draft& draft) {
  define_chain(draft, draft.problem().loaded(), false);
  define_chain(draft, draft.problem().stored(), true);
}

void define_locate(Draft& draft, Int lines_per_group) {
  const Problem& problem = draft.problem();
  std::vector<std::string> members;
  std::vector<std::string> statements = loop_coordinates(problem.loops, lines_per_group);
  statements.emplace_back("line_t place;");
  const auto add_member = [&](const std::string& name, const auto& coefficient) {
    Sum sum;
    for (std::size_t i = 0; i < problem.loops.size(); ++i)
      sum.add(format("i{}", i), coefficient(problem.loops[i]));
    members.push_back(name);
    statements.push_back(format("place.{} = {};", name, sum.text()));
  };
  add_member("load", [&](const Dim& loop) { return problem.load_pitch(loop).stride; });
  add_member("store", [&](const Dim& loop) { return problem.store_pitch(loop).stride; });
  if (problem.loaded().position_stride) {
    add_member("load_position", [&](const Dim& loop) { return problem.load_pitch(loop).position; });
  }
  if (problem.stored().position_stride) {
    add_member("store_position",
               [&](const Dim& loop) { return problem.store_pitch(loop).position; });
  }
  if (problem.resolved > 1) add_member("frequency", [](const Dim& loop) { return loop.frequency; });
  if (has_spectrum_rows(problem)) {
    const Int row = problem.axes.front().length * problem.filter.value().stride;
    add_member("spectrum", [&](const Dim& loop) { return loop.spectrum + loop.frequency * row; });
  }
  statements.emplace_back("return place;");

  Writer& out = draft.helpers();
  out.blank();
  out.line("typedef struct {{\n  index_t {};\n}} line_t;", fmt::join(members, ", "));
  out.function("Where a line of a group begins.", "line_t locate(count_t group, uint line)",
               statements);
  if (draft.lanes() == 1) return;
  std::vector<std::string> copies{"const line_t found = locate(group, line);"};
  for (const std::string& member : members)
    copies.push_back(format("place->{0} = found.{0};", member));
  out.function("Member by member: Rusticl 25.0 loses copies of structs in loops.",
               "void locate_into(line_t* place, count_t group, uint line)", copies);
}

std::string chain_arguments(const Draft& draft, bool stores, const std::string& place,
                            const std::vector<Move>& moves) {
  const std::string member = place + (stores ? ".store" : ".load");
  Sum offset(draft.is_wide());
  Sum position(draft.is_wide());
  offset.add(member);
  position.add(member + "_position");
  for (const auto& [variable, pitch] : moves) {
    offset.add(variable, pitch.stride);
    position.add(variable, pitch.position);
  }
  const Side& side = stores ? draft.problem().stored() : draft.problem().loaded();
  return side.position_stride ? offset.text() + ", " + position.text() : offset.text();
}

}  // namespace fftsmith
