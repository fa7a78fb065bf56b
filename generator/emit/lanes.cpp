#include <optional>
#include "generator/emit/lanes_staging.hpp"
#include "generator/emit/pass_text.hpp"
#include "generator/emit/schedules.hpp"
#include "generator/plan/kernel_shape.hpp"

namespace fftsmith {
namespace {

/// The passes ask for the next group's input, a piece for each value, so that it arrives while
/// they run. This is the step between pieces, if a vector of lines is one run or one column.
std::optional<Int> prefetch_step(const Draft& draft) {
  const Problem& problem = draft.problem();
  const KernelShape shape = shape_of(problem);
  const Access& access = problem.mirrored ? shape.out : shape.in;
  if (!access.uniform || problem.lines() <= draft.lanes()) return {};
  if (access.lines_adjoin) return draft.lanes() * 2 / problem.loaded().scalars();
  if (access.pattern != Access::Pattern::across || problem.axes.size() > 1 || problem.real)
    return {};
  return problem.load_pitch(problem.axes.front()).stride;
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

}  // namespace

Writer lanes_body(Draft& draft, const Tile& tile, const KernelChoice& choice) {
  Writer out;
  out.line("const count_t first_line = group * {};", choice.lines);
  out.line("line_t places[{}];", choice.lines);
  {
    const Int lines = draft.problem().lines();
    const auto each = out.block("for (uint line = 0; line < {}; ++line)", choice.lines);
    out.line("locate_into(places + line, group, {});",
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
    const std::optional<Int> step = prefetch_step(draft);
    if (step) {
      out.line("const count_t next = min(group + 1, (count_t){});",
               (draft.problem().lines() - 1) / choice.lines);
      out.line("long ahead = locate(next, line * LANES).load;");
    }
    for (const Pass& pass : tile.passes) {
      const Int pieces = ceil_div(tile.digits[pass.digit].extent, std::ssize(tile.passes));
      write_pass(
          out, pass_text(draft, tile, pass),
          step ? each_value(pieces, fmt::format("fetch_ahead(io->in, ahead), ahead += {};", *step))
               : "");
    }
  }
  write_lanes_staging(out, draft, tile, choice, true);
  return out;
}

}  // namespace fftsmith
