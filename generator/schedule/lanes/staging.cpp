#include "generator/schedule/lanes/lanes.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "generator/emit/coverage.hpp"
#include "generator/emit/link_text.hpp"
#include "generator/emit/slots.hpp"
#include "generator/model/format.hpp"
#include "generator/schedule/lanes/vector_chain.hpp"

namespace fftsmith {
namespace {

/// A kernel's axes, the most distant in a side's memory first.
std::vector<std::size_t> axes_by_distance(const Port& port) {
  std::vector<std::size_t> axes(port.problem.axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, std::greater{}, [&](std::size_t axis) {
    return port.distance(port.problem.axes[axis]);
  });
  return axes;
}

bool lines_are_closer(const Port& port) {
  const Problem& problem = port.problem;
  const Dim& closest = problem.axes[axes_by_distance(port).back()];
  return !problem.loops.empty() &&
         (closest.length == 1 || port.distance(problem.loops.front()) < port.distance(closest));
}

class StagingWriter {
 public:
  StagingWriter(Body& body, const Tile& tile, bool stores, Int row_length)
      : body_(body),
        out_(body.out),
        draft_(body.draft),
        problem_(body.problem),
        memory_(body.memory(stores)),
        stores_(stores),
        lanes_(draft_.lanes()),
        coverage_(body),
        chain_(body, stores, row_length > 0),
        row_length_(row_length),
        tile_size_(tile.size),
        element_(format("{}(io, tile, line, {}", define_staging(draft_, memory_, tile),
                        staging_indices(problem_))),
        axes_(axes_by_distance(memory_)) {}

  void write() {
    if (lines_are_closer(memory_)) {
      const auto loops = axis_loops(0, axes_.size());
      const auto vectors = vector_loop(body_);
      return move_element();
    }
    const auto vectors = vector_loop(body_);
    const Pitch along = memory_.pitch(problem_.axes[axes_.back()]);
    if (row_length_ > 0 || (chain_.exists() && !memory_.side.has_positions() && along.stride == 1))
      return move_rows();
    const auto loops = axis_loops(0, axes_.size());
    move_element();
  }

 private:
  /// Loops over some of the axes, in the order of their distances.
  std::vector<Writer::Block> axis_loops(std::size_t begin, std::size_t end) {
    std::vector<Writer::Block> loops;
    loops.reserve(end - begin);
    for (std::size_t i = begin; i < end; ++i) {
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

  /// One element of each lane's line: as a vector, wherever that is right.
  void move_element() {
    if (!chain_.exists()) return move_one_by_one();
    Statements apart;
    if (chain_.needs_even_lanes()) {
      if (problem_.loops.front().length < lanes_) return move_one_by_one();
      apart = uneven_lanes();
    }
    if (std::string breaks = chain_.breaks(moves()); !breaks.empty())
      apart.push_back(std::move(breaks));
    if (!apart.empty()) {
      const auto otherwise = out_.block("if ({})", fmt::join(apart, " || "));
      // Where few vectors come this way, unrolled links would only cost compile time.
      move_one_by_one(memory_.side.has_positions() && !coverage_.straddles ? "NO_UNROLL"
                                                                           : "UNROLL");
      out_.line("continue;");
    }
    const std::string access = chain_.access(moves(), element_ + ")");
    out_.verbatim(stores_ ? access : format("{}, {});", element_, access));
  }

  /// Any side at all: each lane goes through the scalar chain. Spare lanes repeat the last line,
  /// unless a callback would notice. Those that a load callback left empty must not be stored.
  void move_one_by_one(const char* pragma = "UNROLL") {
    const bool skips = coverage_.has_spare_lanes &&
                       (memory_.side.callback != nullptr || body_.input.side.callback != nullptr);
    out_.line("pair_t pairs[LANES];");
    if (stores_) out_.line("{}({}), pairs);", draft_.use("split_lanes"), element_);
    {
      const auto lanes = out_.block("{} for (int lane = 0; lane < LANES; ++lane)", pragma);
      if (skips && !stores_) out_.line("pairs[lane] = (pair_t)(0);");
      out_.line("{}{}", skips ? "if (line * LANES + lane < lines_here) " : "",
                stores_ ? body_.store("place[lane]", moves(), "pairs[lane]")
                        : format("pairs[lane] = {};", body_.load("place[lane]", moves())));
    }
    if (!stores_) out_.line("{}, {}(pairs));", element_, draft_.use("join_lanes"));
  }

  /// The lines that lie evenly apart. All the members of an interleaved batch continue into the
  /// next loop.
  std::string even_run() {
    const Dim& first = problem_.loops[0];
    const Dim& next = problem_.loops[1];
    if (!first.is_batch()) return std::to_string(first.length);
    std::string run = draft_.for_all_members(first.per_member);
    const Int stride = memory_.pitch(next).stride;
    if (memory_.pitch(first) != Pitch{1} || memory_.pitch(next).position != 0 || stride <= 0 ||
        stride > first.length_for(problem_.members))
      return run;
    return format("{0} == {1} ? {2} : {0}", run, stride, stride * next.length);
  }

  /// The conditions under which the lanes are not successive points of the first loop.
  Statements uneven_lanes() {
    Statements conditions;
    if (coverage_.has_spare_lanes) conditions.emplace_back("line * LANES + LANES > lines_here");
    if (coverage_.straddles) {
      out_.line("const count_t run = {};", even_run());
      conditions.push_back(
          format("({} + line * LANES) % run + LANES > run", body_.sharing.first_line()));
    }
    return conditions;
  }

  /// Each lane's line is a row in memory, so blocks of them are transposed. Links that depend on
  /// the position then work between the tile and `rows`, which holds the transposed rows.
  void move_rows() {
    out_.line("long starts[LANES];");
    out_.line("UNROLL for (int lane = 0; lane < LANES; ++lane) starts[lane] = place[lane].{};",
              stores_ ? "store" : "load");
    if (row_length_ > 0)
      out_.line("__local lane_t* rows = (__local lane_t*)(tile + {});", tile_size_);
    const auto outer_loops = axis_loops(0, axes_.size() - 1);
    if (row_length_ == 0) return transpose(memory_.length(axes_.back()));
    if (!stores_) transpose(row_length_);
    {
      const auto along = axis_loops(axes_.size() - 1, axes_.size());
      move_element();
    }
    if (stores_) transpose(row_length_);
  }

  /// The last block steps back to end with the row.
  void transpose(Int length) {
    const std::string name = axis_name(problem_, axes_.back());
    const Int step = lanes_ / 2 / memory_.side.scalars();
    if (length >= step) {
      const bool is_ragged = length % step != 0;
      const auto blocks = out_.block("for (int {0} = 0; {0} < {1}; {0} += {2})",
                                     is_ragged ? "next" : "start", length, step);
      if (is_ragged) out_.line("const int start = min(next, {});", length - step);
      return move_block(name, step);
    }
    const auto elements = out_.block("for (int {0} = 0; {0} < {1}; ++{0})", name, length);
    move_element();
  }

  /// Of the element `along` of the current row, from its line's start.
  [[nodiscard]] std::string row_offset(const std::string& along) const {
    Sum offset(draft_.is_wide());
    const std::vector<Move> all = moves();
    for (std::size_t i = 0; i + 1 < all.size(); ++i)
      offset.add(all[i].variable, all[i].pitch.stride);
    return offset.add(along).text();
  }

  /// Moves `v` between the statements that meet memory and `rows`; or the tile, through the side's
  /// scaling.
  void beside_rows(const Statements& memory_statements) {
    Statements scaling;
    std::string get = element_ + ")";
    std::string put = element_ + ", v);";
    if (row_length_ > 0) {
      const std::string name = axis_name(problem_, axes_.back());
      get = chain_.row_element(name);
      put = chain_.row_element(name, "v");
    } else {
      for (const AxisLink& one : memory_.side.links) {
        std::ranges::copy(value_statements(draft_, memory_, one.link, draft_.parts()),
                          stores_ ? std::inserter(scaling, scaling.begin())
                                  : std::inserter(scaling, scaling.end()));
      }
    }
    if (stores_) out_.line("complex_t v = {};", get);
    out_.lines(stores_ ? scaling : memory_statements);
    out_.lines(stores_ ? memory_statements : scaling);
    if (!stores_) out_.verbatim(put);
  }

  /// Each vector of `v` is half a vector from each of two rows, until they are transposed.
  std::string define_row_mover(int plane) {
    const Int half = lanes_ / 2;
    const std::string vector = memory_.type(lanes_);
    const std::string each = format("UNROLL for (int i = 0; i < {}; ++i) {{", half);
    const std::string low = "at + starts[i]";
    const std::string high = format("at + starts[i + {}]", half);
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
                         "const io_t* io, lane_t* v, index_t at, const long* starts", text,
                         "Scalar i of each row is its lane of v[i].");
  }

  void move_block(const std::string& name, Int step) {
    const Int half = lanes_ / 2;
    const auto transpose = [&] {
      for (int plane = 0; plane < memory_.planes(); ++plane)
        out_.line("{}(io, block{}, {}, starts);", define_row_mover(plane),
                  plane == 0 ? "" : format(" + {}", half), row_offset("start"));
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
        beside_rows({real + " = v.lo;", imaginary.empty() ? "" : imaginary + " = v.hi;"});
      } else {
        beside_rows({format("complex_t v = {}({}, {});", draft_.use("complex_of"), real,
                            imaginary.empty() ? "0" : imaginary)});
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
  Coverage coverage_;
  VectorChain chain_;
  /// The elements that pass through `rows`, which follows the tile; 0 if none do.
  Int row_length_;
  Int tile_size_;
  /// The call that gets or puts the tile's element, but for its end.
  std::string element_;
  /// The most distant in memory first.
  std::vector<std::size_t> axes_;
};

/// The elements of a row that a side's links reach, if they are its first so many, the same for
/// every line, and enough for a block; otherwise 0.
Int linked_row_length(Body& body, bool stores) {
  const Port& port = body.memory(stores);
  const std::size_t axis = axes_by_distance(port).back();
  const VectorChain chain(body, stores);
  if (!chain.exists() || chain.needs_even_lanes() || lines_are_closer(port) ||
      port.side.position_strides != std::vector<Int>{1} ||
      port.pitch(port.problem.axes[axis]) != Pitch{.position = 1})
    return 0;
  Int length = port.length(axis);
  for (const auto& one : std::views::reverse(port.side.links))
    length = positions_behind(one.link, length);
  return length * port.side.scalars() >= body.draft.lanes() / 2 ? length : 0;
}

}  // namespace

Writer::Block vector_loop(Body& body, const char* pragma) {
  const std::string end = Coverage(body).has_spare_vectors
                              ? "line * LANES < lines_here"
                              : format("line < {}", body.sharing.lines / body.draft.lanes());
  auto loop = body.out.block("{}for (int line = 0; {}; ++line)", pragma, end);
  body.out.line("const line_t* place = places + line * LANES;");
  return loop;
}

void write_lanes_staging(Body& body, const Tile& tile, bool stores, Int room) {
  Int row_length = linked_row_length(body, stores);
  const Int needed =
      tile.size + ceil_div(row_length, body.memory(stores).side.format == Format::real ? 2 : 1);
  if (needed > room) row_length = 0;
  if (row_length > 0) body.need_tile(needed);
  body.out.blank();
  body.out.line("// {}", stores ? "From the tile to memory." : "From memory to the tile.");
  StagingWriter(body, tile, stores, row_length).write();
}

}  // namespace fftsmith
