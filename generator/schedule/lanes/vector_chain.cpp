#include "generator/schedule/lanes/vector_chain.hpp"

#include <algorithm>
#include <utility>

#include "generator/emit/coverage.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {

VectorChain::VectorChain(Body& body, bool stores, bool ends_in_rows)
    : body_(body),
      draft_(body.draft),
      memory_(body.memory(stores)),
      stores_(stores),
      ends_in_rows_(ends_in_rows),
      pitch_(body.problem.loops.empty() ? Pitch{} : memory_.pitch(body.problem.loops.front())),
      step_(pitch_.position) {}

bool VectorChain::exists() const {
  const Side& side = memory_.side;
  // Spare lanes that a load callback left empty must not be stored.
  if (side.callback != nullptr ||
      (body_.input.side.callback != nullptr && Coverage(body_).has_spare_lanes))
    return false;
  return std::ranges::all_of(side.links, [&](const AxisLink& one) {
    // The lanes may as well lie along a frame, whose link would not see them pass the signal's end.
    if (std::holds_alternative<link::Frames>(one.link))
      return step_ == 0 || one.axis == pitch_.axis;
    return serves_vectors(one.link, one.axis == pitch_.axis ? step_ : 0);
  });
}

bool VectorChain::needs_even_lanes() const {
  return meets_neighbours() || std::ranges::any_of(body_.problem.loops, [&](const Dim& loop) {
           return memory_.pitch(loop).position != 0;
         });
}

bool VectorChain::meets_neighbours() const { return !ends_in_rows_ && stride_for(step_) == 1; }

Int VectorChain::stride_for(Int step) const {
  return memory_.side.stride_of({pitch_.stride, step, pitch_.axis});
}

std::string VectorChain::access(const std::vector<Move>& moves, const std::string& value) {
  const std::string call =
      format("{}(io, {}, {}", define(memory_.side.links.size(), step_).access,
             ends_in_rows_ ? "rows" : "place", body_.address(stores_, "place[0]", moves));
  return stores_ ? format("{}, {});", call, value) : call + ")";
}

std::string VectorChain::breaks(const std::vector<Move>& moves) {
  const std::string function = define(memory_.side.links.size(), step_).breaks;
  if (function.empty()) return {};
  return format("{}({})", function, body_.position(stores_, "place[0]", moves, pitch_.axis));
}

std::string VectorChain::row_element(const std::string& index, const std::string& value) {
  const bool is_real = memory_.side.format == Format::real;
  std::string element = format("{}[{}]", is_real ? "rows" : "((__local complex_t*)rows)", index);
  if (!value.empty()) return format("{} = {}{};", element, value, is_real ? ".lo" : "");
  return is_real ? format("{}({}, 0)", draft_.use("complex_of"), element) : element;
}

// NOLINTNEXTLINE(misc-no-recursion): each link asks for the next, in each form that it calls.
VectorChain::Functions VectorChain::define(std::size_t count, Int step) {
  const Side& side = memory_.side;
  NextLink next{.positions = side.position_strides.size(),
                .context = ends_in_rows_ ? "io, rows, at" : "io, place, at"};
  LinkText text{"memory", "", {}};
  Statements later_breaks;
  if (count == 0) {
    text.statements = !ends_in_rows_ ? meet_memory(step)
                      : stores_      ? Statements{row_element("n", "v")}
                                     : Statements{format("return {};", row_element("n"))};
  } else {
    const AxisLink& link = side.links[count - 1];
    const bool is_along = link.axis == pitch_.axis;
    next.axis = link.axis;
    next.step = is_along ? step : 0;
    next.for_vectors = [&](const std::string& position, Int next_step) {
      const Functions later = define(count - 1, is_along ? next_step : step);
      if (!later.breaks.empty())
        later_breaks.push_back(format("{}({})", later.breaks, is_along ? position : "n"));
      return later.access;
    };
    text = link_text(draft_, memory_, link.link, next);
  }

  const std::string name = format("{}_vector{}", stores_ ? "store" : "load",
                                  count == side.links.size() ? "" : "_" + text.name);
  std::string parameters = format("const io_t* io, {}, index_t at",
                                  ends_in_rows_ ? "__local lane_t* rows" : "const line_t* place");
  for (std::size_t axis = 0; axis < next.positions; ++axis)
    parameters += ", index_t " + next.position(axis);
  Functions functions{draft_.define(stores_ ? "void" : "complex_t", name,
                                    parameters + (stores_ ? ", complex_t v" : ""), text.statements,
                                    text.comment)};
  text.breaks.insert(text.breaks.end(), later_breaks.begin(), later_breaks.end());
  if (!text.breaks.empty()) {
    functions.breaks = draft_.define("bool", "breaks_" + name, "index_t n",
                                     {format("return {};", fmt::join(text.breaks, " ||\n       "))},
                                     "Whether an edge lies between the lanes from position n on.");
  }
  return functions;
}

Statements VectorChain::meet_memory(Int step) {
  const Side& side = memory_.side;
  Sum offset;
  for (std::size_t axis = 0; axis < side.position_strides.size(); ++axis)
    offset.add(NextLink().position(axis), side.position_strides[axis]);
  Statements text{side.has_positions() ? format("at += {};", offset.text()) : ""};
  if (needs_even_lanes() && std::abs(stride_for(step)) == 1) {
    std::ranges::move(meet_neighbours(stride_for(step) < 0), std::back_inserter(text));
    return text;
  }

  const std::string verb = stores_ ? "store" : "load";
  const std::string element = draft_.define(
      stores_ ? "void" : "pair_t", verb + "_element",
      format("const io_t* io, index_t at{}", stores_ ? ", pair_t v" : ""), memory_.access());
  const std::string at = needs_even_lanes()
                             ? Sum(draft_.is_wide()).add("at").add("lane", stride_for(step)).text()
                             : format("at + (place[lane].{0} - place[0].{0})", verb);
  const std::string each = "UNROLL for (int lane = 0; lane < LANES; ++lane)";
  text.emplace_back("pair_t pairs[LANES];");
  if (stores_) {
    text.push_back(draft_.use("split_lanes") + "(v, pairs);");
    text.push_back(format("{}\n  {}(io, {}, pairs[lane]);", each, element, at));
  } else {
    text.push_back(format("{}\n  pairs[lane] = {}(io, {});", each, element, at));
    text.push_back(format("return {}(pairs);", draft_.use("join_lanes")));
  }
  return text;
}

/// A `complex_t` is two vectors of memory, or one of reals.
Statements VectorChain::meet_neighbours(bool is_backwards) {
  const Int lanes = draft_.lanes();
  const bool interleaved = memory_.side.format == Format::interleaved;
  const bool has_second = memory_.side.format != Format::real;
  const auto plane = [&](int half) { return interleaved ? 0 : half; };
  const auto at = [&](int half) { return interleaved && half == 1 ? "at + LANES / 2" : "at"; };
  const auto read = [&](int half) {
    return memory_.decoded(lanes, memory_.read(lanes, plane(half), at(half)));
  };
  const auto write = [&](int half, const char* part, const char* pairs) {
    const std::string value = interleaved ? draft_.use(pairs) + "(v)" : part;
    return memory_.write(lanes, plane(half), at(half), memory_.encoded(lanes, value));
  };
  const std::string start = is_backwards ? "at -= LANES - 1;" : "";
  const std::string turn = is_backwards ? format("v = {}(v);", draft_.use("backwards")) : "";
  if (stores_) {
    return {start, turn, write(0, "v.lo", "first_pairs"),
            has_second ? write(1, "v.hi", "last_pairs") : ""};
  }
  return {start,
          format("complex_t v = {}(\n    {},\n    {});",
                 draft_.use(interleaved ? "from_pairs" : "complex_of"), read(0),
                 has_second ? read(1) : "0"),
          turn, "return v;"};
}

}  // namespace fftsmith
