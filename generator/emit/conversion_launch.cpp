#include "generator/emit/conversion.hpp"

#include <algorithm>

#include "generator/emit/casts.hpp"
#include "generator/model/format.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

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
  std::vector<std::string> digits = draft.digits_of("n", dims);
  for (std::string& digit : digits) digit = format("(index_t)({})", digit);
  define_offsets(draft, name, "const io_t* io, count_t n", dims, digits);
}

/// The product of the lengths, as the kernel knows it.
std::string points_text(Draft& draft, const std::vector<Dim>& dims) {
  const Int points = points_of(dims, 1);
  return std::ranges::any_of(dims, &Dim::is_batch) ? draft.for_all_members(points)
                                                   : std::to_string(points);
}

/// Pieces are shared out evenly, here and in the kernel's SHARE.
template <class Step>
GroupCount groups_of(const Step& planned) {
  return [planned](Int members) {
    Step step = planned;
    for (std::vector<Dim>* dims : {&step.problem.axes, &step.problem.loops}) {
      for (Dim& dim : *dims) dim.length = dim.length_for(members);
    }
    const Int pieces = step.pieces();
    return step.most_groups == 0 ? pieces : ceil_div(pieces, ceil_div(pieces, step.most_groups));
  };
}

std::string described(const Side& side, Precision precision) {
  return format("{}{}", side.format == Format::planar ? "planar " : "",
                name_of(side.type(precision)));
}

/// `how` ends the summary. The template defines PIECES.
Launch finish(Draft& draft, const Heading& heading, const Conversion& step, GroupCount groups,
              Constants constants, const char* stem, bool has_tile, const std::string& kernel,
              const std::string& how) {
  const Problem& problem = step.problem;
  define_offsets(draft, "loop", problem.loops);
  draft.declare("#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))");
  constants.insert(
      constants.end(),
      {{"GROUP_SIZE", step.group_size},
       {"BATCH", step.batch},
       {"LOOPS", points_text(draft, problem.loops)},
       {"SHARE", step.most_groups == 0 ? "1" : format("CEIL_DIV(PIECES, {})", step.most_groups)}});
  draft.add_template(stem, constants);
  const char* const tile = has_tile ? "tile, " : "";
  const std::string function = draft.define(
      "void", "convert_share",
      format("const io_t* io, {}count_t group", has_tile ? "__local in_t* tile, " : ""),
      step.most_groups == 0
          ? Statements{format("convert_piece(io, {}group);", tile)}
          : Statements{"const count_t end = min((group + 1) * SHARE, (count_t)PIECES);",
                       "for (count_t piece = group * SHARE; piece < end; ++piece)",
                       format("  convert_piece(io, {}piece);", tile)});
  return draft.finish(heading,
                      {.kernel = kernel,
                       .summary = format("Converts {} values from {} to {}, {}.",
                                         problem.in.format == Format::real ? "real" : "complex",
                                         described(problem.in, problem.precision),
                                         described(problem.out, problem.precision), how),
                       .group_size = as_size(step.group_size)},
                      std::move(groups), {}, {format("{}(&io, {}group);", function, tile)});
}

/// Defines what convert_blocks.cl expects, beside its constants.
void define_block_helpers(Draft& draft, const TileConversion& step) {
  const Problem& problem = step.problem;
  draft.use("fetch_ahead");
  for (const auto& [name, buffer, side] : {std::tuple("fetch_input", "in", &problem.in),
                                           std::tuple("fetch_output", "out", &problem.out)}) {
    Statements fetches{format("fetch_ahead(io->{}, at);", buffer)};
    if (side->format == Format::planar)
      fetches.push_back(format("fetch_ahead(io->{}_imag, at);", buffer));
    draft.define("void", name, "const io_t* io, index_t at", fetches);
  }
  if (step.in_width == 1) return;
  // A complex element is zipped as one number.
  const Scalar bits = step.in_width == 2   ? Scalar::uint64
                      : step.in_width == 4 ? Scalar::uint32
                      : step.in_width == 8 ? Scalar::uint16
                                           : Scalar::uint8;
  draft.declare(format("typedef {0} bits_t;\n#define as_bits(v) as_{0}(v)",
                       memory_type(bits, static_cast<int>(step.in_width))));
}

}  // namespace

Launch launch_of(const RowConversion& step, const DeviceProfile& profile, const Heading& heading) {
  Draft draft({&step.problem}, profile, 1, overrun);
  define_elements(draft, step, step.width, step.width);
  define_offsets(draft, "element", step.problem.axes);
  return finish(draft, heading, step, groups_of(step),
                {{"LENGTH", points_text(draft, step.problem.axes)},
                 {"WIDTH", step.width},
                 {"BOUNDARY", step.boundary},
                 {"TEAM", step.team},
                 {"IS_ONE_ROW", step.problem.loops.empty() ? 1 : 0}},
                "convert_rows", false, "convert", format("{} at a time", step.width));
}

Launch launch_of(const TileConversion& step, const DeviceProfile& profile, const Heading& heading) {
  const Problem& problem = step.problem;
  Draft draft({&problem}, profile, 1, overrun);

  define_elements(draft, step, step.in_width, step.out_width);
  define_offsets(draft, "point", "index_t z, index_t x, index_t y", problem.axes, {"z", "x", "y"});
  if (step.group_size > 1) draft.note_barrier();
  const Int planes = problem.in.format == Format::planar ? 2 : 1;
  draft.add_local_array("in_t", "tile", step.local_elements(),
                        planes * problem.in.element_bytes(problem.precision));
  Constants constants{{"DEPTH", step.z().length},
                      {"LENGTH_X", points_text(draft, {step.x()})},
                      {"LENGTH_Y", points_text(draft, {step.y()})},
                      {"TILE_X", step.tile_x},
                      {"TILE_Y", step.tile_y}};
  if (step.by_blocks) {
    define_block_helpers(draft, step);
    constants.insert(constants.end(), {{"PITCH", step.column_pitch()},
                                       {"BLOCK", step.in_width},
                                       {"OUT_WIDTH", step.out_width},
                                       {"IN_LINE", step.in_line},
                                       {"OUT_LINE", step.out_line},
                                       {"HAS_RUNS", step.has_runs() ? 1 : 0},
                                       {"BLOCK_X", step.block_x},
                                       {"BLOCK_Y", step.block_y}});
  } else {
    constants.insert(constants.end(), {{"IN_WIDTH", step.in_width}, {"OUT_WIDTH", step.out_width}});
  }
  return finish(draft, heading, step, groups_of(step), std::move(constants),
                step.by_blocks ? "convert_blocks" : "convert_tiles", true, "transpose",
                format("transposing tiles of {} x {}", step.tile_y, step.tile_x));
}

}  // namespace fftsmith
