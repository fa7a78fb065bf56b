#include "generator/emit/lanes_staging.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "generator/emit/chains.hpp"
#include "generator/emit/link_text.hpp"
#include "generator/emit/slots.hpp"

namespace fftsmith {
namespace {

using fmt::format;

class StagingWriter {
 public:
  StagingWriter(Writer& out, Draft& draft, const Tile& tile, bool stores)
      : out_(out),
        draft_(draft),
        problem_(draft.problem()),
        tile_(tile),
        stores_(stores),
        side_(stores ? problem_.stored() : problem_.loaded()),
        axes_(problem_.axes.size()) {
    std::iota(axes_.begin(), axes_.end(), 0);
    std::ranges::stable_sort(axes_, std::greater{}, [&](std::size_t axis) {
      return side_.distance(pitch(problem_.axes[axis]));
    });
  }

  void write() {
    const bool is_uniform = !side_.position_stride && !skips_spare_lanes();
    const Dim& closest = problem_.axes[axes_.back()];
    const bool lines_are_closer =
        !problem_.loops.empty() &&
        (closest.length == 1 ||
         side_.distance(pitch(problem_.loops.front())) < side_.distance(pitch(closest)));
    if (lines_are_closer) {
      const auto loops = axis_loops(axes_.size());
      const auto vectors = vector_loop();
      if (is_uniform && pitch(problem_.loops.front()).stride == 1) return move_neighbours();
      return move_one_by_one();
    }
    const auto vectors = vector_loop();
    if (is_uniform && pitch(closest).stride == 1) return move_rows();
    const auto loops = axis_loops(axes_.size());
    move_one_by_one();
  }

 private:
  /// Spare lanes repeat the last line, unless a callback would notice. Those that a load callback
  /// left empty must not be stored either.
  [[nodiscard]] bool skips_spare_lanes() const {
    const bool has_spare = problem_.lines() % (tile_.digits[0].extent * draft_.lanes()) != 0;
    return side_.callback != nullptr || (has_spare && problem_.loaded().callback != nullptr);
  }

  [[nodiscard]] Pitch pitch(const Dim& dim) const {
    return stores_ ? problem_.store_pitch(dim) : problem_.load_pitch(dim);
  }

  Writer::Block vector_loop() {
    auto loop = out_.block("for (int line = 0; line < {}; ++line)", tile_.digits[0].extent);
    out_.line("const line_t* place = places + line * LANES;");
    return loop;
  }

  /// Loops over the `count` most distant axes.
  std::vector<Writer::Block> axis_loops(std::size_t count) {
    std::vector<Writer::Block> loops;
    loops.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      loops.push_back(out_.block("for (int {0} = 0; {0} < {1}; ++{0})",
                                 axis_name(problem_, axes_[i]),
                                 staged_length(problem_, axes_[i], stores_)));
    }
    return loops;
  }

  [[nodiscard]] std::vector<Move> moves() const {
    std::vector<Move> moves;
    moves.reserve(axes_.size());
    for (const std::size_t axis : axes_)
      moves.push_back({axis_name(problem_, axis), pitch(problem_.axes[axis])});
    return moves;
  }

  [[nodiscard]] std::string tile_element() const {
    return format("io, tile, line, {}", staging_indices(problem_));
  }

  /// The side's planes, as scalars, at an element offset.
  [[nodiscard]] std::string scalars(const std::string& offset, bool imaginary = false) const {
    std::string at =
        format("io->{}{} + {}", stores_ ? "out" : "in", imaginary ? "_imag" : "", offset);
    if (side_.format != Format::interleaved) return at;
    return format("(__global {}{}*)({})", stores_ ? "" : "const ", stored_type(side_, 1), at);
  }

  /// The `index`th vector from a pointer to scalars on.
  std::string read_vector(const std::string& pointer, int index = 0) {
    return draft_.decoded(side_, draft_.lanes(), format("load_vector({}, {})", index, pointer));
  }

  std::string write_vector(const std::string& value, const std::string& pointer, int index = 0) {
    return format("store_vector({}, {}, {});", draft_.encoded(side_, draft_.lanes(), value), index,
                  pointer);
  }

  /// Moves `v` between the tile and the statements that meet memory, through the side's scaling.
  void through_tile(const std::vector<std::string>& memory_statements) {
    std::vector<std::string> scaling;
    for (const Link& link : side_.links) {
      std::ranges::copy(scale_statements(draft_, std::get<link::Scale>(link), draft_.parts()),
                        std::back_inserter(scaling));
    }
    if (stores_) out_.line("complex_t v = tile_get({});", tile_element());
    out_.lines(stores_ ? scaling : memory_statements);
    out_.lines(stores_ ? memory_statements : scaling);
    if (!stores_) out_.line("tile_put({}, v);", tile_element());
  }

  /// Any side at all: each lane goes through the scalar chain.
  void move_one_by_one() {
    const std::string arguments = chain_arguments(draft_, stores_, "place[lane]", moves());
    out_.line("pair_t pairs[LANES];");
    if (stores_) out_.line("split_lanes(tile_get({}), pairs);", tile_element());
    {
      const auto lanes = out_.block("UNROLL for (int lane = 0; lane < LANES; ++lane)");
      std::string statement = stores_ ? format("store(io, {}, pairs[lane]);", arguments)
                                      : format("pairs[lane] = load(io, {});", arguments);
      if (skips_spare_lanes()) {
        if (!stores_) out_.line("pairs[lane] = (pair_t)(0);");
        statement =
            format("if (first_line + line * LANES + lane < {}) {}", problem_.lines(), statement);
      }
      out_.verbatim(statement);
    }
    if (!stores_) out_.line("tile_put({}, join_lanes(pairs));", tile_element());
  }

  /// The lanes lie side by side in memory, unless they straddle the end of the first loop.
  void move_neighbours() {
    const Int run = problem_.loops.front().length;
    const bool may_straddle = run % draft_.lanes() != 0 ||
                              problem_.lines() % (tile_.digits[0].extent * draft_.lanes()) != 0;
    if (may_straddle) {
      out_.line("const count_t number = first_line + line * LANES;");
      const auto straddles =
          out_.block("if (number >= {} || number % {} + LANES > {})", problem_.lines(), run, run);
      move_one_by_one();
      out_.line("continue;");
    }
    out_.line("const index_t at = {};", chain_arguments(draft_, stores_, "place[0]", moves()));
    const bool planar = side_.format == Format::planar;
    const std::string first = scalars("at");
    if (side_.format == Format::interleaved && stores_) {
      through_tile(
          {write_vector("first_pairs(v)", first), write_vector("last_pairs(v)", first, 1)});
    } else if (side_.format == Format::interleaved) {
      through_tile(
          {format("complex_t v = from_pairs({}, {});", read_vector(first), read_vector(first, 1))});
    } else if (stores_) {
      through_tile(
          {write_vector("v.lo", first), planar ? write_vector("v.hi", scalars("at", true)) : ""});
    } else {
      through_tile({format("complex_t v = make_lanes({}, {});", read_vector(first),
                           planar ? read_vector(scalars("at", true)) : "0")});
    }
  }

  /// Each lane's line is a row in memory, so blocks of them are transposed.
  void move_rows() {
    out_.line("long rows[LANES];");
    out_.line(
        "UNROLL for (int lane = 0; lane < LANES; ++lane) rows[lane] = {};",
        Sum(true).add(stores_ ? "place[lane].store" : "place[lane].load", side_.scalars()).text());
    const auto outer_loops = axis_loops(axes_.size() - 1);
    const std::string name = axis_name(problem_, axes_.back());
    const Int length = staged_length(problem_, axes_.back(), stores_);
    const Int step = draft_.lanes() / 2 / side_.scalars();
    if (length >= step) {
      const auto blocks =
          out_.block("for (int start = 0; start < {}; start += {})", length / step * step, step);
      move_block(name, step);
    }
    if (length % step != 0) {
      const auto rest =
          out_.block("for (int {0} = {1}; {0} < {2}; ++{0})", name, length / step * step, length);
      move_one_by_one();
    }
  }

  std::string define_row_mover() {
    const std::string pointer =
        format("__global {}{}*", stores_ ? "" : "const ", stored_type(side_, 1));
    const std::string vector = stored_type(side_, draft_.lanes());
    const std::string each = "UNROLL for (int i = 0; i < HALF; ++i) {";
    std::vector<std::string> body;
    if (stores_) {
      body = {
          "transpose_halves(v);",
          each,
          format("  const {} both = {};", vector, draft_.encoded(side_, draft_.lanes(), "v[i]")),
          "  store_half(both.lo, 0, at + rows[i]);",
          "  store_half(both.hi, 0, at + rows[i + HALF]);",
          "}"};
    } else {
      body = {each,
              format("  const {0} both = ({0})(load_half(0, at + rows[i]), load_half(0, at + "
                     "rows[i + HALF]));",
                     vector),
              format("  v[i] = {};", draft_.decoded(side_, draft_.lanes(), "both")), "}",
              "transpose_halves(v);"};
    }
    std::string name = stores_ ? "write_rows" : "read_rows";
    if (draft_.needs_defining(name)) {
      draft_.helpers().function(
          "Scalar i of each row is its lane of v[i].",
          format("void {}(lane_t* v, {} at, const long* rows)", name, pointer), body);
    }
    return name;
  }

  void move_block(const std::string& name, Int step) {
    Sum offset(draft_.is_wide());
    for (const Move& move : moves())
      offset.add(move.variable == name ? "start" : move.variable, move.pitch.stride);
    const bool planar = side_.format == Format::planar;
    const auto transpose = [&] {
      const std::string function = define_row_mover();
      out_.line("{}(block, {}, rows);", function, scalars(offset.text()));
      if (planar) out_.line("{}(block + HALF, {}, rows);", function, scalars(offset.text(), true));
    };
    const bool interleaved = side_.format == Format::interleaved;
    const std::string real = interleaved ? "block[2 * i]" : "block[i]";
    const std::string imaginary = interleaved ? "block[2 * i + 1]"
                                  : planar    ? "block[HALF + i]"
                                              : "";

    out_.line("lane_t block[{}];", planar ? "LANES" : "HALF");
    if (!stores_) transpose();
    {
      const auto elements = out_.block("UNROLL for (int i = 0; i < {}; ++i)", step);
      out_.line("const int {} = start + i;", name);
      if (stores_) {
        through_tile({real + " = v.lo;", imaginary.empty() ? "" : imaginary + " = v.hi;"});
      } else {
        through_tile({format("complex_t v = make_lanes({}, {});", real,
                             imaginary.empty() ? "0" : imaginary)});
      }
    }
    if (stores_) transpose();
  }

  Writer& out_;
  Draft& draft_;
  const Problem& problem_;
  const Tile& tile_;
  bool stores_;
  const Side& side_;
  /// The most distant in memory first.
  std::vector<std::size_t> axes_;
};

}  // namespace

void write_lanes_staging(Writer& out, Draft& draft, const Tile& tile, const KernelChoice& choice,
                         bool stores) {
  define_staging(draft, tile, choice, stores);
  out.blank();
  out.line("// {}", stores ? "From the tile to memory." : "From memory to the tile.");
  StagingWriter(out, draft, tile, stores).write();
}

}  // namespace fftsmith
