#include "generator/schedule/lanes/lanes.hpp"

#include <algorithm>
#include <numeric>

#include "generator/emit/link_text.hpp"
#include "generator/emit/slots.hpp"

namespace fftsmith {
namespace {

using fmt::format;

class StagingWriter {
 public:
  StagingWriter(Body& body, const Tile& tile, bool stores)
      : body_(body),
        out_(body.out),
        draft_(body.draft),
        problem_(body.problem),
        memory_(body.memory(stores)),
        stores_(stores),
        lanes_(draft_.lanes()),
        element_(format("{}(io, tile, line, {}", define_staging(draft_, memory_, tile),
                        staging_indices(problem_))),
        axes_(problem_.axes.size()) {
    std::iota(axes_.begin(), axes_.end(), 0);
    std::ranges::stable_sort(axes_, std::greater{}, [&](std::size_t axis) {
      return memory_.distance(problem_.axes[axis]);
    });
  }

  void write() {
    const bool is_uniform =
        !memory_.side.has_positions() && memory_.side.callback == nullptr && !skips_spare_lanes();
    const Dim& closest = problem_.axes[axes_.back()];
    const bool lines_are_closer = !problem_.loops.empty() &&
                                  (closest.length == 1 || memory_.distance(problem_.loops.front()) <
                                                              memory_.distance(closest));
    if (lines_are_closer) {
      const auto loops = axis_loops(axes_.size());
      const auto vectors = vector_loop();
      if (is_uniform && memory_.pitch(problem_.loops.front()).stride == 1) return move_neighbours();
      return move_one_by_one();
    }
    const auto vectors = vector_loop();
    if (is_uniform && memory_.pitch(closest).stride == 1) return move_rows();
    const auto loops = axis_loops(axes_.size());
    move_one_by_one();
  }

 private:
  /// Spare lanes repeat the last line, unless a callback would notice. Those that a load callback
  /// left empty must not be stored either.
  [[nodiscard]] bool skips_spare_lanes() const {
    return body_.sharing.has_spare() &&
           (memory_.side.callback != nullptr || body_.input.side.callback != nullptr);
  }

  Writer::Block vector_loop() {
    auto loop = out_.block("for (int line = 0; line < {}; ++line)", body_.sharing.lines / lanes_);
    out_.line("const line_t* place = places + line * LANES;");
    return loop;
  }

  /// Loops over the `count` most distant axes.
  std::vector<Writer::Block> axis_loops(std::size_t count) {
    std::vector<Writer::Block> loops;
    loops.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      loops.push_back(out_.block("for (int {0} = 0; {0} < {1}; ++{0})",
                                 axis_name(problem_, axes_[i]), memory_.length(axes_[i])));
    }
    return loops;
  }

  [[nodiscard]] std::vector<Move> moves() const {
    std::vector<Move> moves;
    moves.reserve(axes_.size());
    for (const std::size_t axis : axes_)
      moves.push_back({axis_name(problem_, axis), memory_.pitch(problem_.axes[axis])});
    return moves;
  }

  /// Moves `v` between the tile and the statements that meet memory, through the side's scaling.
  void through_tile(const Statements& memory_statements) {
    Statements scaling;
    for (const AxisLink& one : memory_.side.links) {
      std::ranges::copy(scale_statements(draft_, std::get<link::Scale>(one.link),
                                         problem_.precision, draft_.parts()),
                        std::back_inserter(scaling));
    }
    if (stores_) out_.line("complex_t v = {});", element_);
    out_.lines(stores_ ? scaling : memory_statements);
    out_.lines(stores_ ? memory_statements : scaling);
    if (!stores_) out_.line("{}, v);", element_);
  }

  /// Any side at all: each lane goes through the scalar chain.
  void move_one_by_one() {
    out_.line("pair_t pairs[LANES];");
    if (stores_) out_.line("{}({}), pairs);", draft_.use("split_lanes"), element_);
    {
      const auto lanes = out_.block("UNROLL for (int lane = 0; lane < LANES; ++lane)");
      if (skips_spare_lanes() && !stores_) out_.line("pairs[lane] = (pair_t)(0);");
      out_.line("{}{}", skips_spare_lanes() ? "if (line * LANES + lane < lines_here) " : "",
                stores_ ? body_.store("place[lane]", moves(), "pairs[lane]")
                        : format("pairs[lane] = {};", body_.load("place[lane]", moves())));
    }
    if (!stores_) out_.line("{}, {}(pairs));", element_, draft_.use("join_lanes"));
  }

  /// The lines that lie side by side. All the members of an interleaved batch continue into the
  /// next loop.
  std::string run_of_neighbours() {
    const Dim& first = problem_.loops[0];
    const Dim& next = problem_.loops[1];
    if (!first.is_batch()) return std::to_string(first.length);
    std::string run = draft_.for_all_members(first.per_member);
    const Int stride = memory_.pitch(next).stride;
    if (stride <= 0 || stride > first.length_for(problem_.members)) return run;
    return format("{0} == {1} ? {2} : {0}", run, stride, stride * next.length);
  }

  /// The lanes lie side by side in memory, unless they straddle the end of the first loop.
  void move_neighbours() {
    const Sharing& sharing = body_.sharing;
    const Int run = problem_.loops.front().length_for(1);
    Statements straddles;
    if (sharing.has_spare()) straddles.emplace_back("line * LANES + LANES > lines_here");
    if (problem_.loops.size() > 1 && (run % lanes_ != 0 || sharing.per_group % lanes_ != 0)) {
      out_.line("const count_t run = {};", run_of_neighbours());
      straddles.push_back(format("({} + line * LANES) % run + LANES > run", sharing.first_line()));
    }
    if (!straddles.empty()) {
      const auto apart = out_.block("if ({})", fmt::join(straddles, " || "));
      move_one_by_one();
      out_.line("continue;");
    }
    out_.line("const index_t at = {};", body_.address(stores_, "place[0]", moves()));
    // The two vectors of memory that hold a complex_t.
    const bool interleaved = memory_.side.format == Format::interleaved;
    const bool has_second = memory_.side.format != Format::real;
    const auto plane = [&](int half) { return interleaved ? 0 : half; };
    const auto at = [&](int half) { return interleaved && half == 1 ? "at + LANES / 2" : "at"; };
    const auto read = [&](int half) {
      return memory_.decoded(lanes_, memory_.read(lanes_, plane(half), at(half)));
    };
    const auto write = [&](int half, const char* part, const char* pairs) {
      const std::string value = interleaved ? draft_.use(pairs) + "(v)" : part;
      return memory_.write(lanes_, plane(half), at(half), memory_.encoded(lanes_, value));
    };
    if (stores_)
      return through_tile(
          {write(0, "v.lo", "first_pairs"), has_second ? write(1, "v.hi", "last_pairs") : ""});
    through_tile({format("complex_t v = {}(\n    {},\n    {});",
                         interleaved ? draft_.use("from_pairs") : "(complex_t)", read(0),
                         has_second ? read(1) : "(lane_t)0")});
  }

  /// Each lane's line is a row in memory, so blocks of them are transposed.
  void move_rows() {
    out_.line("long rows[LANES];");
    out_.line("UNROLL for (int lane = 0; lane < LANES; ++lane) rows[lane] = {};",
              body_.address(stores_, "place[lane]", {}));
    const auto outer_loops = axis_loops(axes_.size() - 1);
    const std::string name = axis_name(problem_, axes_.back());
    const Int length = memory_.length(axes_.back());
    const Int step = lanes_ / 2 / memory_.side.scalars();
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

  /// Each vector of `v` is half a vector from each of two rows, until they are transposed.
  std::string define_row_mover(int plane) {
    const Int half = lanes_ / 2;
    const std::string vector = memory_.type(lanes_);
    const std::string each = format("UNROLL for (int i = 0; i < {}; ++i) {{", half);
    const std::string low = "at + rows[i]";
    const std::string high = format("at + rows[i + {}]", half);
    const std::string transpose = draft_.use("transpose_halves") + "(v);";
    const Statements text =
        stores_
            ? Statements{transpose,
                         each,
                         format("  const {} both = {};", vector, memory_.encoded(lanes_, "v[i]")),
                         "  " + memory_.write(half, plane, low, "both.lo"),
                         "  " + memory_.write(half, plane, high, "both.hi"),
                         "}"}
            : Statements{each,
                         format("  const {0} both = ({0})(\n      {1},\n      {2});", vector,
                                memory_.read(half, plane, low), memory_.read(half, plane, high)),
                         format("  v[i] = {};", memory_.decoded(lanes_, "both")), "}", transpose};
    return draft_.define("void", stores_ ? "write_rows" : "read_rows",
                         "const io_t* io, lane_t* v, index_t at, const long* rows", text,
                         "Scalar i of each row is its lane of v[i].");
  }

  void move_block(const std::string& name, Int step) {
    Sum offset(draft_.is_wide());
    for (const Move& move : moves())
      offset.add(move.variable == name ? "start" : move.variable, move.pitch.stride);
    const Int half = lanes_ / 2;
    const auto transpose = [&] {
      for (int plane = 0; plane < memory_.planes(); ++plane)
        out_.line("{}(io, block{}, {}, rows);", define_row_mover(plane),
                  plane == 0 ? "" : format(" + {}", half), offset.text());
    };
    const bool interleaved = memory_.side.format == Format::interleaved;
    const std::string real = interleaved ? "block[2 * i]" : "block[i]";
    const std::string imaginary = interleaved             ? "block[2 * i + 1]"
                                  : memory_.planes() == 2 ? format("block[{} + i]", half)
                                                          : "";

    out_.line("lane_t block[{}];", half * memory_.planes());
    if (!stores_) transpose();
    {
      const auto elements = out_.block("UNROLL for (int i = 0; i < {}; ++i)", step);
      out_.line("const int {} = start + i;", name);
      if (stores_) {
        through_tile({real + " = v.lo;", imaginary.empty() ? "" : imaginary + " = v.hi;"});
      } else {
        through_tile({format("complex_t v = (complex_t)({}, {});", real,
                             imaginary.empty() ? "(lane_t)0" : imaginary)});
      }
    }
    if (stores_) transpose();
  }

  Body& body_;
  Writer& out_;
  Draft& draft_;
  const Problem& problem_;
  Memory& memory_;
  bool stores_;
  Int lanes_;
  /// The call that gets or puts the tile's element, but for its end.
  std::string element_;
  /// The most distant in memory first.
  std::vector<std::size_t> axes_;
};

}  // namespace

void write_lanes_staging(Body& body, const Tile& tile, bool stores) {
  body.out.blank();
  body.out.line("// {}", stores ? "From the tile to memory." : "From memory to the tile.");
  StagingWriter(body, tile, stores).write();
}

}  // namespace fftsmith
