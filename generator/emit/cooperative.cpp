#include <algorithm>
#include <optional>

#include "generator/emit/pass_text.hpp"
#include "generator/emit/schedules.hpp"
#include "generator/emit/slots.hpp"
#include "generator/plan/footprint.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// Staging as a pass of single elements, in the order of memory.
PassText staging_text(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores) {
  define_staging(draft, tile, choice, stores);
  const Problem& problem = draft.problem();
  const Side& side = stores ? problem.stored() : problem.loaded();
  const auto pitch = [&](const Dim& dim) {
    return stores ? problem.store_pitch(dim) : problem.load_pitch(dim);
  };

  std::vector<std::pair<Int, Counter>> by_distance;
  std::vector<Move> moves;
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    moves.push_back({axis_name(problem, axis), pitch(problem.axes[axis])});
    by_distance.push_back({side.distance(moves.back().pitch),
                           {moves.back().variable, staged_length(problem, axis, stores)}});
  }
  const bool has_lines = choice.lines > 1;
  if (has_lines)
    by_distance.push_back({side.distance(pitch(problem.loops.front())), {"line", choice.lines}});
  std::ranges::stable_sort(by_distance, {}, &std::pair<Int, Counter>::first);

  PassText text{.comment = stores ? "From the tile to memory." : "From memory to the tile.",
                .needs_place = true};
  for (const auto& [distance, counter] : by_distance) text.counters.push_back(counter);
  const std::string memory = chain_arguments(draft, stores, "place", moves);
  const std::string element = format(
      "io, {}, {}", Sum().add("tile").add("line", has_lines ? tile.digits[0].stride : 0).text(),
      staging_indices(problem));
  if (stores) {
    text.statements = {format("v[0] = tile_get({});", element),
                       format("store(io, {}, v[0]);", memory)};
  } else {
    text.load = format("v[0] = load(io, {});", memory);
    text.loaded_values = 1;
    text.statements = {format("tile_put({}, v[0]);", element)};
  }
  return text;
}

/// Deals a pass's butterflies out to the work-items, in rounds.
class PassWriter {
 public:
  PassWriter(Writer& out, const Problem& problem, const KernelChoice& choice, const PassText& pass)
      : out_(out),
        pass_(pass),
        group_size_(choice.group_size),
        has_spare_lines_(problem.lines() % choice.lines != 0) {
    // A callback would notice a second load, and so would a kernel that stores in the same pass.
    may_reload_ = problem.loaded().callback == nullptr && !pass.stores;
    for (const Counter& counter : pass.counters) count_ *= counter.extent;
    const Int rounds = ceil_div(count_, group_size_);
    const Int element_bytes = pass.load.empty() || problem.loaded().format != Format::real
                                  ? complex_bytes(problem.precision)
                                  : scalar_bytes(problem.precision);
    const Int at_once =
        butterflies_in_flight(std::max(pass.loaded_values, pass.values), element_bytes);
    // A last round that few items take part in is not worth a trip of its own.
    trips_ = rounds <= at_once + at_once / 8 ? 1 : ceil_div(rounds, at_once);
    rounds_ = ceil_div(rounds, trips_);
  }

  void write() {
    const auto scope = trips_ == 1 ? out_.block("")
                                   : out_.block("for (uint first = item; first < {}; first += {})",
                                                count_, rounds_ * group_size_);
    if (rounds_ == 1 || pass_.load.empty()) {
      return write_rounds(format("complex_t v[{}];", pass_.values), true, true);
    }
    // All loads are under way before the first is needed.
    out_.line("complex_t values[{}][{}];", rounds_, pass_.values);
    may_reload_ ? write_unguarded_loads()
                : write_rounds("complex_t* v = values[round];", true, false);
    write_rounds("complex_t* v = values[round];", false, true);
  }

 private:
  void write_rounds(const std::string& values, bool loads, bool computes) {
    std::string work = trips_ == 1 ? "item" : "first";
    std::optional<Writer::Block> loop;
    if (rounds_ > 1) {
      loop.emplace(out_.block("UNROLL for (uint round = 0; round < {}; ++round)", rounds_));
      out_.line("const uint work = {} + round * {};", work, group_size_);
      work = "work";
    }
    const bool has_line = declare_counters(work);

    std::vector<std::string> conditions;
    if (has_idle_items() && (trips_ == 1 || rounds_ > 1)) {
      conditions.push_back(format("{} < {}", work, count_));
    }
    if (has_spare_lines_) conditions.emplace_back("line < lines_here");
    std::optional<Writer::Block> guard;
    if (!conditions.empty()) guard.emplace(out_.block("if ({})", fmt::join(conditions, " && ")));

    if (pass_.needs_place)
      out_.line("const line_t place = locate(group, {});", has_line ? "line" : "0");
    out_.verbatim(values);
    if (loads) out_.verbatim(pass_.load);
    if (!computes) return;
    out_.lines(pass_.for_each_line);
    out_.lines(pass_.statements);
  }

  /// Branches between the rounds would make each wait for the last, so idle items load once more
  /// what the last one does.
  void write_unguarded_loads() {
    const auto loop = out_.block("UNROLL for (uint round = 0; round < {}; ++round)", rounds_);
    const std::string work = format("{} + round * {}", trips_ == 1 ? "item" : "first", group_size_);
    out_.line("const uint work = {};",
              has_idle_items() ? format("min({}, {}U)", work, count_ - 1) : work);
    const bool has_line = declare_counters("work");
    out_.line("const line_t place = locate(group, {});", has_spare_lines_
                                                             ? "min(line, lines_here - 1)"
                                                         : has_line ? "line"
                                                                    : "0");
    out_.line("complex_t* v = values[round];");
    out_.verbatim(pass_.load);
  }

  [[nodiscard]] bool has_idle_items() const { return trips_ * rounds_ * group_size_ != count_; }

  /// Returns whether one of them counts lines.
  bool declare_counters(const std::string& work) {
    std::vector<std::string> definitions;
    Int below = 1;
    for (const Counter& counter : pass_.counters) {
      definitions.push_back(
          counter.name + " = " +
          digit_of(work, below, counter.extent, &counter == &pass_.counters.back()));
      below *= counter.extent;
    }
    if (!definitions.empty()) out_.line("const int {};", fmt::join(definitions, ", "));
    return std::ranges::count(pass_.counters, "line", &Counter::name) > 0;
  }

  Writer& out_;
  const PassText& pass_;
  Int group_size_;
  bool has_spare_lines_;
  bool may_reload_ = false;
  Int count_ = 1;
  /// Rounds are unrolled; trips of that many rounds are a loop.
  Int rounds_ = 1;
  Int trips_ = 1;
};

}  // namespace

Writer cooperative_body(Draft& draft, const Tile& tile, const KernelChoice& choice) {
  const Problem& problem = draft.problem();
  std::vector<PassText> passes;
  if (!tile.passes.front().loads) passes.push_back(staging_text(draft, tile, choice, false));
  for (const Pass& pass : tile.passes) passes.push_back(pass_text(draft, tile, pass));
  if (!tile.passes.back().stores) passes.push_back(staging_text(draft, tile, choice, true));

  Writer out;
  out.line("const count_t group = get_group_id(0);");
  out.line("const uint item = get_local_id(0);");
  if (problem.lines() % choice.lines != 0) {
    out.line("const int lines_here = group < {} ? {} : {};", problem.lines() / choice.lines,
             choice.lines, problem.lines() % choice.lines);
  }
  for (const PassText& pass : passes) {
    out.blank();
    if (&pass != &passes.front()) {
      // In place, one item's stores must follow another's loads.
      const bool fences_memory =
          &pass == &passes.back() && problem.in.shares_memory_with(problem.out);
      out.line("barrier(CLK_LOCAL_MEM_FENCE{});", fences_memory ? " | CLK_GLOBAL_MEM_FENCE" : "");
    }
    out.line("// {}", pass.comment);
    PassWriter(out, problem, choice, pass).write();
  }
  return out;
}

}  // namespace fftsmith
