#include <limits>

#include "generator/emit/coverage.hpp"
#include "generator/emit/layout.hpp"
#include "generator/emit/pass_text.hpp"
#include "generator/model/format.hpp"
#include "generator/schedule/lanes/lanes.hpp"
#include "generator/schedule/lanes/prefetch.hpp"
#include "generator/schedule/lanes/vector_chain.hpp"

namespace fftsmith {
namespace {

/// Vectors of lines lie outermost, so that each goes through every pass while it is in the cache.
constexpr Int outermost = std::numeric_limits<Int>::max();

/// Odd strides spread a butterfly's points over the sets of a cache. Short strides do so anyway.
void pad_for_cache(Tile& tile, const Order& nesting, Int capacity) {
  Padding padding{tile, 2};
  assign_strides(tile, nesting, padding);
  for (std::size_t depth = nesting.size();
       depth-- > 1 && tile.digits[nesting[depth]].stride >= 16;) {
    padding.residues[nesting[depth]] = 1;
    assign_strides(tile, nesting, padding);
    if (tile.size > capacity) padding.residues[nesting[depth]].reset();
  }
  assign_strides(tile, nesting, padding);
}

/// Spare lanes repeat the last line.
void write_places(Body& body) {
  Statements copies{format("const line_t found = {}(io, group, line);", body.locate())};
  for (const std::string& member : body.line_members())
    copies.push_back(format("place->{0} = found.{0};", member));
  const std::string locate_into = body.draft.define(
      "void", "locate_into", "const io_t* io, line_t* place, count_t group, uint line", copies,
      "Member by member: Rusticl 25.0 loses copies of structs in loops.");
  const Sharing& sharing = body.sharing;
  body.out.line("line_t places[{}];", sharing.lines);
  std::string line = "group, line";
  if (Coverage(body).overlaps) {
    body.out.line("// The last round steps back, to have no spare lanes.");
    body.out.line("const bool is_last = group % {} == {};", sharing.rounds(), sharing.rounds() - 1);
    line = format("group - is_last, line + is_last * {}", sharing.per_group % sharing.lines);
  } else if (sharing.has_spare()) {
    body.count_lines();
    line = "group, min(line, lines_here - 1)";
  }
  body.out.line("for (int line = 0; line < {}; ++line) {}(io, places + line, {});", sharing.lines,
                locate_into, line);
}

/// Staging gathers long runs for several vectors of lines. A lone vector of neighbours can as well
/// go from memory to the first butterflies, and from the last ones back. With several axes it is
/// not fetched ahead, and the butterflies would wait for each load.
bool needs_staging(Body& body, const KernelChoice& choice, bool stores) {
  const VectorChain chain(body, stores);
  return choice.lines > body.draft.lanes() || choice.axes.size() > 1 || !chain.exists() ||
         !chain.meets_neighbours() || chain.may_break() || !Coverage(body).is_even() ||
         body.memory(stores).is_halved() || body.memory(stores).side.alias ||
         choice.axes.front().is_permuted();
}

void write_pass(Writer& out, const PassText& pass, const std::string& prefetch) {
  out.blank();
  out.line("// {}", pass.comment);
  const auto scope = out.block("");
  out.lines(pass.for_each_line);
  std::vector<Writer::Block> loops;
  for (const Counter& counter : std::vector(pass.counters.rbegin(), pass.counters.rend())) {
    if (counter.name == "line") continue;
    // Unrolling would cost compile time and gain nothing: a butterfly is work enough.
    loops.push_back(
        out.block("NO_UNROLL for (int {0} = 0; {0} < {1}; ++{0})", counter.name, counter.extent));
  }
  out.verbatim(prefetch);
  out.line("complex_t v[{}];", pass.values);
  out.verbatim(pass.load);
  out.lines(pass.statements);
}

void write_passes(Body& body, const Tile& tile) {
  body.out.blank();
  const auto vectors = vector_loop(body, "NO_UNROLL ");
  Prefetch prefetch(body, std::ssize(tile.passes));
  const Accessor by_vectors = [&](bool stores, const std::vector<Move>& moves) {
    return VectorChain(body, stores).access(moves, "v[r]");
  };
  for (const Pass& pass : tile.passes) {
    const PassText text = pass_text(body, tile, pass, by_vectors);
    Int butterflies = 1;
    for (const Counter& counter : text.counters)
      butterflies *= counter.name == "line" ? 1 : counter.extent;
    write_pass(body.out, text, prefetch.for_each_of(butterflies));
  }
}

}  // namespace

void Lanes::write(Body& body, const KernelChoice& choice, const DeviceProfile& profile) const {
  const Problem& problem = body.problem;
  const KernelShape shape = shape_of(problem);
  const Int lanes = body.draft.lanes();
  const Int element_bytes = complex_bytes(problem.precision) * lanes;
  const Int room = (profile.local_bytes - shape.reserved_bytes) / element_bytes;
  const Int unpadded = tile_bytes(shape, workload_of(shape, choice.axes), choice.lines);
  KernelChoice staged = choice;
  staged.stage_in = needs_staging(body, choice, shape.stores(true));
  staged.stage_out = needs_staging(body, choice, shape.stores(false));
  Tile tile = tile_of(problem, staged, lanes);
  pad_for_cache(tile, tile_order(tile, problem, outermost, false),
                std::min(unpadded * 5 / 4 / element_bytes, room));
  for (Pass& pass : tile.passes)
    pass.order = tile_order(tile, problem, outermost, false, pass.digit);
  body.need_tile(tile.size);
  body.place_pointer = "place";

  write_places(body);
  if (!tile.passes.front().loads) write_lanes_staging(body, tile, false, room);
  write_passes(body, tile);
  if (!tile.passes.back().stores) write_lanes_staging(body, tile, true, room);
}

}  // namespace fftsmith
