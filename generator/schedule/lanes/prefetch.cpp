#include "generator/schedule/lanes/prefetch.hpp"

#include <algorithm>

#include "generator/model/format.hpp"
#include "generator/schedule/lanes/lanes.hpp"

namespace fftsmith {
namespace {

/// Memory is fetched gaps and all if at least one element in this many is used.
constexpr Int sparsest = 4;

/// The elements from the first to the last of so many lines, were the links not there.
Int span_of(const Port& port, Int lines) {
  Int span = 1;
  for (std::size_t axis = 0; axis < port.problem.axes.size(); ++axis)
    span += (port.length(axis) - 1) * port.distance(port.problem.axes[axis]);
  for (const Dim& loop : port.problem.loops) {
    const Int points = std::min(lines, loop.length);
    span += (points - 1) * port.distance(loop);
    lines = ceil_div(lines, points);
  }
  return span;
}

}  // namespace

Prefetch::Prefetch(Body& body, Int passes)
    : body_(body), memory_(body.memory(body.input.side.buffer == Buffer::local)), passes_(passes) {
  const Problem& problem = body.problem;
  const Sharing& sharing = body.sharing;
  const KernelShape shape = shape_of(problem);
  const Access& access = shape.side(memory_.is_in);
  if (access.is_on_chip() || memory_.side.callback != nullptr ||
      problem.lines() <= sharing.per_group)
    return;

  // The rounds of a fused kernel share out a whole array, in the order of memory.
  const Int lanes = body.draft.lanes();
  const Int lines = shape.is_fused() ? sharing.per_group : lanes;
  const Int span = span_of(memory_, lines);
  if (span <= sparsest * lines * product(shape.lengths)) {
    const Int step = cache_line_bytes / access.element_bytes;
    const Int pieces = ceil_div(span, step * ceil_div(lines, lanes));
    if (!shape.is_fused()) {
      start("group + 1", "line * LANES", "0", step, pieces);
    } else {
      start(format("(group / {0} + 1) * {0}", sharing.rounds()), "0",
            format("(group % {} * {} + line) * {}", sharing.rounds(), sharing.lines / lanes,
                   pieces * step),
            step, pieces);
    }
  } else if (access.pattern == Access::Pattern::across && problem.axes.size() == 1) {
    start("group + 1", "line * LANES", "0",
          memory_.side.stride_of(memory_.pitch(problem.axes.front())), memory_.length(0));
  }
}

void Prefetch::start(const std::string& group, const char* line, const std::string& past, Int step,
                     Int pieces) {
  Writer& out = body_.out;
  out.line("const count_t groups = {};",
           Sum().add("get_num_groups(0) * get_num_groups(1)", body_.sharing.rounds()).text());
  out.line("const line_t next = {}(io, min({}, groups - 1), {});", body_.locate(), group, line);
  Sum ahead(true);
  ahead.add(memory_.stores ? "next.store" : "next.load").add(past);
  for (std::size_t axis = 0; axis < memory_.side.position_strides.size(); ++axis)
    ahead.add(body_.position(memory_.stores, "next", {}, axis),
              memory_.side.position_strides[axis]);
  out.line("long ahead = {};", ahead.text());

  for (int plane = 0; plane < memory_.planes(); ++plane)
    statement_ += format("{}({}, ahead), ", body_.draft.use("fetch_ahead"), memory_.base(plane));
  statement_ += format("ahead += {};", step);
  pieces_ = pieces;
}

std::string Prefetch::for_each_of(Int butterflies) {
  if (pieces_ <= 0) return {};
  const Int each = ceil_div(pieces_, butterflies * passes_--);
  pieces_ -= each * butterflies;
  return each_value(each, statement_);
}

}  // namespace fftsmith
