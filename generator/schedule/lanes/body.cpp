#include <limits>
#include <optional>

#include "generator/emit/layout.hpp"
#include "generator/emit/pass_text.hpp"
#include "generator/schedule/lanes/lanes.hpp"

namespace fftsmith {
namespace {

using fmt::format;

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

/// The passes ask for the next group's input, a piece for each value, so that it arrives while
/// they run. This is the step between pieces, if a vector of lines is one run or one column.
std::optional<Int> prefetch_step(const Body& body, const Access& access) {
  const Problem& problem = body.problem;
  const Int lanes = body.draft.lanes();
  if (!access.uniform || access.is_on_chip() || problem.lines() <= lanes) return {};
  if (access.lines_adjoin) return lanes * 2 / body.input.side.scalars();
  if (access.pattern != Access::Pattern::across || problem.axes.size() > 1 || problem.real)
    return {};
  return body.input.pitch(problem.axes.front()).stride;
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
  body.count_lines();
  body.out.line("line_t places[{}];", sharing.lines);
  body.out.line("for (int line = 0; line < {}; ++line) {}(io, places + line, group, {});",
                sharing.lines, locate_into,
                sharing.has_spare() ? "min(line, lines_here - 1)" : "line");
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
  out.lines(pass.statements);
}

void write_passes(Body& body, const Tile& tile, std::optional<Int> step) {
  Writer& out = body.out;
  out.blank();
  const auto vectors =
      out.block("NO_UNROLL for (int line = 0; line < {}; ++line)", tile.digits[0].extent);
  out.line("const line_t* place = places + line * LANES;");
  std::string fetch;
  if (step) {
    out.line("const count_t groups = {};",
             Sum().add("get_num_groups(0) * get_num_groups(1)", body.sharing.rounds()).text());
    out.line("long ahead = {}(io, min(group + 1, groups - 1), line * LANES).load;", body.locate());
    fetch = format("{}({}, ahead), ahead += {};", body.draft.use("fetch_ahead"), body.input.base(),
                   *step);
  }
  for (const Pass& pass : tile.passes) {
    const Int pieces = ceil_div(tile.digits[pass.digit].extent, std::ssize(tile.passes));
    write_pass(out, pass_text(body, tile, pass), step ? each_value(pieces, fetch) : "");
  }
}

}  // namespace

void Lanes::write(Body& body, const KernelChoice& choice, const DeviceProfile& profile) const {
  const Problem& problem = body.problem;
  const KernelShape shape = shape_of(problem);
  const Int lanes = body.draft.lanes();
  const Int most_bytes =
      std::min(tile_bytes(shape, workload_of(shape, choice.axes), choice.lines) * 5 / 4,
               profile.local_bytes - shape.reserved_bytes);
  Tile tile = tile_of(problem, choice, lanes);
  pad_for_cache(tile, tile_order(tile, problem, outermost, false),
                most_bytes / (complex_bytes(problem.precision) * lanes));
  for (Pass& pass : tile.passes)
    pass.order = tile_order(tile, problem, outermost, false, pass.digit);
  body.need_tile(tile.size);
  body.place_pointer = "place";

  write_places(body);
  write_lanes_staging(body, tile, false);
  write_passes(body, tile, prefetch_step(body, shape.side(body.input.is_in)));
  write_lanes_staging(body, tile, true);
}

}  // namespace fftsmith
