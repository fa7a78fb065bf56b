#include "generator/emit/lanes_staging.hpp"
#include "generator/emit/pass_text.hpp"
#include "generator/emit/schedules.hpp"

namespace fftsmith {
namespace {

void write_pass(Writer& out, const PassText& pass) {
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
  out.line("complex_t v[{}];", pass.values);
  out.lines(pass.statements);
}

}  // namespace

Writer lanes_body(Draft& draft, const Tile& tile, const KernelChoice& choice) {
  Writer out;
  out.line("const count_t group = get_group_id(0), first_line = group * {};", choice.lines);
  out.line("line_t places[{}];", choice.lines);
  {
    const Int lines = draft.problem().lines();
    const auto each = out.block("for (uint line = 0; line < {}; ++line)", choice.lines);
    out.line("places[line] = locate(group, {});",
             lines % choice.lines == 0 ? "line"
                                       : fmt::format("first_line + line < {} ? line : {}", lines,
                                                     (lines - 1) % choice.lines));
  }
  write_lanes_staging(out, draft, tile, choice, false);
  out.blank();
  {
    // One vector of lines goes through every pass while it is in the cache.
    const auto vectors =
        out.block("NO_UNROLL for (int line = 0; line < {}; ++line)", tile.digits[0].extent);
    out.line("const line_t* place = places + line * LANES;");
    for (const Pass& pass : tile.passes) write_pass(out, pass_text(draft, tile, pass));
  }
  write_lanes_staging(out, draft, tile, choice, true);
  return out;
}

}  // namespace fftsmith
