#include "generator/emit/conversion.hpp"

#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// Counts run past the last element by less than this.
constexpr Int overrun = Int{1} << 20;

/// Defines in_NAME and out_NAME: each side's offset at the given digits of `dims`.
void define_offsets(Draft& draft, const char* name, const char* parameters,
                    const std::vector<Dim>& dims, const std::vector<std::string>& digits) {
  for (const auto& [side, pitch] : {std::pair("in", &Dim::in), std::pair("out", &Dim::out)}) {
    Sum offset(draft.is_wide());
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
      offset.add(digits[dim], (dims[dim].*pitch).stride);
    draft.define("index_t", format("{}_{}", side, name), parameters,
                 {format("return {};", offset.text())});
  }
}

/// The same for the n-th point of `dims`, of which the first is the fastest.
void define_offsets(Draft& draft, const char* name, const std::vector<Dim>& dims) {
  std::vector<std::string> digits;
  Int below = 1;
  for (const Dim& dim : dims) {
    digits.push_back(
        format("(index_t)({})", digit_of("n", below, dim.length, &dim == &dims.back())));
    below *= dim.length;
  }
  define_offsets(draft, name, "count_t n", dims, digits);
}

std::string described(const Side& side, Precision precision) {
  return format("{}{}", side.format == Format::planar ? "planar " : "",
                name_of(side.type(precision)));
}

/// `how` ends the summary.
Launch finish(Draft& draft, const Heading& heading, const Conversion& step, Int pieces,
              Constants constants, const char* stem, bool has_tile, const std::string& kernel,
              const std::string& how) {
  const Problem& problem = step.problem;
  define_offsets(draft, "loop", problem.loops);
  constants.insert(constants.end(), {{"GROUP_SIZE", step.group_size},
                                     {"BATCH", step.batch},
                                     {"SHARE", step.share},
                                     {"PIECES", pieces}});
  draft.add_template(stem, constants);
  const char* const tile = has_tile ? "tile, " : "";
  const std::string function = draft.define(
      "void", "convert_share",
      format("const io_t* io, {}count_t group", has_tile ? "__local in_t* tile, " : ""),
      {"for (count_t i = 0; i < SHARE; ++i) {", "  const count_t piece = group * SHARE + i;",
       pieces % step.share != 0 ? "  if (piece >= PIECES) break;" : "",
       format("  convert_piece(io, {}piece);", tile), "}"});
  const Int count = product(lengths_of(problem.dims()));
  return draft.finish(
      heading,
      {.kernel = kernel,
       .summary = format(
           "Converts {} from {} to {}, {}.",
           counted(count, problem.in.format == Format::real ? "real value" : "complex value"),
           described(problem.in, problem.precision), described(problem.out, problem.precision),
           how),
       .group_size = as_size(step.group_size),
       .groups = as_size(ceil_div(pieces, step.share))},
      {}, {format("{}(&io, {}group);", function, tile)});
}

}  // namespace

Launch launch_of(const RowConversion& step, const DeviceProfile& profile, const Heading& heading) {
  Draft draft({&step.problem}, profile, 1, overrun);
  define_elements(draft, step, step.width, step.width);
  define_offsets(draft, "element", step.problem.axes);
  return finish(draft, heading, step, step.pieces(),
                {{"ROWS", step.problem.lines()},
                 {"LENGTH", step.length()},
                 {"WIDTH", step.width},
                 {"BOUNDARY", step.boundary},
                 {"TEAM", step.team},
                 {"CHUNKS", step.chunks()}},
                "convert_rows", false, "convert", format("{} at a time", step.width));
}

Launch launch_of(const TileConversion& step, const DeviceProfile& profile, const Heading& heading) {
  const Problem& problem = step.problem;
  Draft draft({&problem}, profile, 1, overrun);
  const bool aligns = step.minds_alignment;
  define_elements(draft, step, step.in_width, step.out_width);
  define_offsets(draft, "point", "index_t z, index_t x, index_t y", problem.axes, {"z", "x", "y"});
  if (step.group_size > 1) draft.note_barrier();
  const Int planes = problem.in.format == Format::planar ? 2 : 1;
  draft.add_local_array("in_t", "tile", step.local_elements(),
                        planes * problem.in.element_bytes(problem.precision));
  return finish(draft, heading, step, step.pieces(),
                {{"DEPTH", step.z().length},
                 {"LENGTH_X", step.x().length},
                 {"LENGTH_Y", step.y().length},
                 {"TILE_X", step.tile_x},
                 {"TILE_Y", step.tile_y},
                 {"TILES_X", ceil_div(step.x().length, step.tile_x)},
                 {"TILES_Y", ceil_div(step.y().length, step.tile_y)},
                 {"IN_WIDTH", step.in_width},
                 {"OUT_WIDTH", step.out_width},
                 {"IN_BOUNDARY", aligns ? step.in_width : 1},
                 {"OUT_BOUNDARY", aligns ? step.out_width : 1}},
                "convert_tiles", true, "transpose",
                format("transposing tiles of {} x {}", step.tile_y, step.tile_x));
}

}  // namespace fftsmith
