#include <algorithm>
#include <optional>
#include <utility>

#include "generator/model/format.hpp"
#include "generator/schedule/cooperative/cooperative.hpp"
#include "generator/schedule/cooperative/footprint.hpp"
#include "generator/schedule/cooperative/staging.hpp"

namespace fftsmith {
namespace {

/// Which groups some text is for: the last of a launch may have spare lines. Those are skipped,
/// unless they repeat the last line, which spares every other group the branches.
enum class Groups { all, full, last, repeating };

/// Shares a pass's butterflies among the work-items, in rounds.
class PassWriter {
 public:
  PassWriter(Body& body, const KernelChoice& choice, const PassText& pass,
             Groups groups = Groups::all)
      : out_(body.out),
        locate_(body.locate()),
        pass_(pass),
        group_size_(choice.group_size),
        has_spare_lines_(groups != Groups::full && body.sharing.has_spare()),
        skips_spare_lines_(has_spare_lines_ && groups != Groups::repeating) {
    const Problem& problem = body.problem;
    // A callback would notice a second load, and so would a kernel that stores in the same pass.
    may_reload_ = body.input.side.callback == nullptr && !pass.stores;
    for (const Counter& counter : pass.counters) count_ *= counter.extent;
    const Int rounds = ceil_div(count_, group_size_);
    const Int element_bytes = pass.load.empty() || body.input.side.format != Format::real
                                  ? complex_bytes(problem.precision)
                                  : scalar_bytes(problem.precision);
    const Int at_once =
        butterflies_in_flight(std::max(pass.loaded_values, pass.values), element_bytes);
    // A last round that few items take part in is not worth a trip of its own.
    trips_ = rounds <= at_once + at_once / 8 ? 1 : ceil_div(rounds, at_once);
    if (groups == Groups::last) trips_ = rounds;
    rounds_ = ceil_div(rounds, trips_);
  }

  void write() {
    const auto scope =
        trips_ == 1 ? out_.block("")
                    : out_.block("NO_UNROLL for (uint first = item; first < {}; first += {})",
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
    if (skips_spare_lines_) conditions.emplace_back("line < lines_here");
    std::optional<Writer::Block> guard;
    if (!conditions.empty()) guard.emplace(out_.block("if ({})", fmt::join(conditions, " && ")));

    if (pass_.needs_place)
      out_.line("const line_t place = {}(io, group, {});", locate_,
                line_of(has_line, has_spare_lines_ && !skips_spare_lines_));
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
    out_.line("const line_t place = {}(io, group, {});", locate_,
              line_of(has_line, has_spare_lines_));
    out_.line("complex_t* v = values[round];");
    out_.verbatim(pass_.load);
  }

  static const char* line_of(bool has_line, bool may_be_spare) {
    return !has_line ? "0" : may_be_spare ? "min(line, lines_here - 1)" : "line";
  }

  [[nodiscard]] bool has_idle_items() const { return trips_ * rounds_ * group_size_ != count_; }

  /// Returns whether one of them counts lines.
  bool declare_counters(const std::string& work) {
    std::vector<std::string> definitions;
    Int below = 1;
    for (const Counter& counter : pass_.counters) {
      const bool leads = &counter == &pass_.counters.back();
      definitions.push_back(
          counter.name + " = " +
          (counter.extent == 1 ? "0" : digit_of(work, below, counter.extent, leads)));
      below *= counter.extent;
    }
    if (!definitions.empty()) out_.line("const int {};", fmt::join(definitions, ", "));
    return std::ranges::count(pass_.counters, "line", &Counter::name) > 0;
  }

  Writer& out_;
  std::string locate_;
  const PassText& pass_;
  Int group_size_;
  bool has_spare_lines_;
  bool skips_spare_lines_;
  bool may_reload_ = false;
  Int count_ = 1;
  /// Rounds are unrolled; trips of that many rounds are a loop.
  Int rounds_ = 1;
  Int trips_ = 1;
};

void write_staging(Body& body, const KernelChoice& choice, const StagingText& text) {
  body.out.line("// {}", text.pass.comment);
  if (!text.for_last_group) return PassWriter(body, choice, text.pass).write();
  {
    const auto full = body.out.block("if (lines_here == {})", choice.lines);
    PassWriter(body, choice, text.pass, Groups::full).write();
  }
  const auto last = body.out.block("else");
  PassWriter(body, choice, *text.for_last_group, Groups::last).write();
}

}  // namespace

void Cooperative::write(Body& body, const KernelChoice& choice,
                        const DeviceProfile& profile) const {
  const Problem& problem = body.problem;
  const KernelShape shape = shape_of(problem);
  const Footprint used = footprint(shape, choice, workload_of(shape, choice.axes), profile);
  const Tile tile = tile_for_banks(problem, choice, used, profile);
  if (tile.size > 0) body.need_tile(tile.size);
  body.draft.limit_registers(used.register_limit);
  body.locate();

  Writer& out = body.out;
  // With no required group size, the compiler must be told the items' range.
  const std::string id = choice.group_size == 1 && !body.draft.function_space().empty() ? "0"
                         : problem.shared ? body.draft.use("fresh_local_id") + "()"
                                          : "get_local_id(0)";
  out.line("const uint item = {};",
           used.register_limit > 0 ? format("min((uint){}, {}U)", id, choice.group_size - 1) : id);
  body.count_lines();
  bool is_first = true;
  const auto begin_pass = [&](bool stores) {
    out.blank();
    if (std::exchange(is_first, false) || choice.group_size == 1) return;
    // In place, one item's stores must follow another's loads.
    out.verbatim(body.draft.barrier(stores && problem.in.shares_memory_with(problem.out)));
  };
  const auto stage = [&](bool stores) {
    begin_pass(stores);
    write_staging(body, choice, staging_text(body, tile, choice, stores));
  };
  if (!tile.passes.front().loads) stage(false);
  const bool may_repeat = tile.passes.front().loads && body.input.side.callback == nullptr;
  for (const Pass& pass : tile.passes) {
    const PassText text = pass_text(body, tile, pass);
    begin_pass(pass.stores);
    out.line("// {}", text.comment);
    PassWriter(body, choice, text, may_repeat && !pass.stores ? Groups::repeating : Groups::all)
        .write();
  }
  if (!tile.passes.back().stores) stage(true);
}

}  // namespace fftsmith
