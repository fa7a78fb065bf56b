#include "generator/emit/link_text.hpp"

#include "generator/codelet/print.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

template <class Kind, class... Kinds>
constexpr bool is_any_of = (std::is_same_v<Kind, Kinds> || ...);

/// Brings a variable that is less than one period off into [0, period), and cannot overflow.
std::string wrapping(const char* variable, Int period) {
  return format("{0} += {0} < 0 ? {1} : {0} >= {1} ? -{1} : 0;", variable, period);
}

Statements scale_statements(Draft& draft, const link::Scale& scale, Precision precision,
                            Parts parts) {
  Statements statements;
  for (const char* const part : {parts.real, parts.imaginary}) {
    const auto factor = [&](link::Scale::Effect effect) {
      return effect.conjugate && part == parts.imaginary ? -effect.factor : effect.factor;
    };
    const std::string forward = draft.real(factor(scale.forward));
    const std::string inverse = draft.real(factor(scale.inverse));
    const Exact rest = factor(scale.forward) - dithered(factor(scale.forward), 0, precision);
    if (scale.is_fine && rest != 0) {
      statements.push_back(
          format("v.{0} = v.{0} * {1} + v.{0} * {2};", part, forward, draft.real(rest)));
    } else if (forward != inverse) {
      statements.push_back(
          format("v.{} *= {} ? {} : {};", part, draft.inverse_flag(), inverse, forward));
    } else if (factor(scale.forward) != 1) {
      statements.push_back(format("v.{} *= {};", part, forward));
    }
  }
  return statements;
}

/// hypot() keeps its digits where the squares would overflow or vanish.
Statements measure_statements(Draft& draft, const link::Measure& measure, Parts parts) {
  const bool is_logarithm = measure.quantity == Quantity::decibels;
  const Exact factor = measure.factor * (is_logarithm ? 20 : 1);
  std::string value = measure.quantity == Quantity::power
                          ? format("v.{0} * v.{0} + v.{1} * v.{1}", parts.real, parts.imaginary)
                          : format("hypot(v.{}, v.{})", parts.real, parts.imaginary);
  if (is_logarithm) value = format("log10({})", value);
  return {format("v.{} = {};", parts.real, value),
          factor == 1 ? "" : format("v.{} *= {};", parts.real, draft.real(factor))};
}

class LinkPrinter {
 public:
  LinkPrinter(Draft& draft, const Port& port, const NextLink& next)
      : draft_(draft),
        port_(port),
        next_(next),
        stores_(port.stores),
        is_vector_(next.for_vectors != nullptr),
        type_(is_vector_ ? "complex_t" : "pair_t"),
        parts_(is_vector_ ? draft.parts() : Parts{}) {}

  LinkText operator()(const link::Scale& scale) {
    const bool conjugates = scale.forward.conjugate || scale.inverse.conjugate;
    return {"scaled",
            conjugates ? "An inverse transform is a forward one between conjugations." : "",
            changing_value(value_statements(draft_, port_, scale, parts_))};
  }

  LinkText operator()(link::Pad pad) {
    return {stores_ ? "cropped" : "padded",
            "",
            {only_if(format("n < {}", pad.length))},
            edges({pad.length})};
  }

  LinkText operator()(link::Chirp chirp) {
    const std::string table = own_table("chirp", chirp_table(chirp, port_.problem.precision));
    return {"chirped", format("Multiplies by exp(-i pi n^2 / {}).", chirp.length),
            multiplying_by(table)};
  }

  LinkText operator()(link::Rotate by) {
    const std::string angle = format("({}{}) / {}", Sum().add("n", by.step).text(),
                                     by.start > 0 ? format(" + {}", by.start) : "", by.modulus);
    const std::string table = own_table(
        "rotation", root_table(format("rotation {} {}", by.count, angle), by.count, by.modulus,
                               port_.problem.precision,
                               [=](Int n) { return (by.step * n + by.start) % by.modulus; }));
    return {"rotated", format("Multiplies by exp(-2 pi i {}).", angle), multiplying_by(table)};
  }

  LinkText operator()(link::Fold fold) {
    // Where the body sees both a position and its mirror image, only the lower one counts.
    const Int twins_apart = fold.period % 2 == 0 ? fold.period / 2 : fold.period;
    Statements text{format("const bool upper = n > {};", fold.length / 2),
                    format("const bool twinned = (count_t)n % {} == 0;", twins_apart)};
    Statements breaks = edges({1, ceil_div(fold.length, 2), fold.length / 2 + 1});
    const std::string access = either("upper", {format("{} - n", fold.length), -1}, {"n", 1});
    const std::string load = format("{} v = {};", type_, access);
    const std::string fix = format("v.{0} = n == 0 || 2 * n == {1} ? 0 : upper ? -v.{0} : v.{0};",
                                   parts_.imaginary, fold.length);
    if (stores_ && is_vector_ && port_.problem.in.buffer == Buffer::local) {
      // One work-item has both twins, so it may as well store both.
      text = {text.front(), fix, access + ";"};
    } else if (stores_) {
      text.insert(text.end(), {fix, format("if (!upper || !twinned) {};", access)});
      if (next_.step % twins_apart != 0) {
        breaks.push_back(format("(n > {} && (count_t)(n - 1) % {} + {} >= {})", fold.length / 2,
                                twins_apart, reach(next_.step), twins_apart - 1));
      }
    } else if (fold.period > 1 && port_.side.callback == nullptr) {
      // A branch would make each load wait for the last; only a callback minds a second one.
      text = {text.front(), load, fix, "return v;"};
    } else {
      text.insert(text.end(), {format("if (upper && twinned) return {};", zero()), load, fix,
                               format("return twinned && n != 0 && 2 * n != {} ? {} : v;",
                                      fold.length, times("2"))});
    }
    return {"folded",
            "Memory holds the lower half of the spectrum; the upper half is its conjugate.", text,
            breaks};
  }

  LinkText operator()(link::EvenOdd order) {
    return {"reordered", "Even samples first, then odd samples backwards.",
            passing_on(either(format("2 * n < {}", order.length), {"2 * n", 2},
                              {format("{} - 2 * n", 2 * order.length - 1), -2})),
            edges({ceil_div(order.length, 2)})};
  }

  LinkText operator()(link::HalfComplex half) {
    const std::string comment = format("Position n is the reals at n and {} - n.", half.length);
    const std::string opposite = format("{} - n", half.length);
    const Statements breaks = edges({1, ceil_div(half.length, 2), half.length / 2 + 1});
    if (stores_) {
      return {"unpacked",
              comment,
              {next_.store() + ";", format("if (n != 0 && n != {}) {};", opposite,
                                           next_.store(opposite, -1, sine_part()))},
              breaks};
    }
    const std::string imaginary =
        format("n == 0 ? 0 : n == {} ? x : {}", opposite, real_at(opposite, -1));
    return {"packed",
            comment,
            {format("const {} x = {};", is_vector_ ? "lane_t" : "real_t", real_at("n", 1)),
             format("return {};", value_of("x", imaginary))},
            breaks};
  }

  LinkText operator()(link::Pair pair) {
    const std::string opposite = format("{} - 2 * n", pair.length - 1);
    const std::string comment = format("Position n is the reals at 2 n and {}.", opposite);
    if (stores_) {
      return {"unpaired",
              comment,
              {next_.store("2 * n", 2) + ";", next_.store(opposite, -2, sine_part()) + ";"}};
    }
    return {"paired",
            comment,
            {format("return {};", value_of(real_at("2 * n", 2), real_at(opposite, -2)))}};
  }

  LinkText operator()(link::Extend extend) {
    const Int skipped = extend.offset / 2;
    const Int middle = extend.period / 2;
    const Int upper = middle + 1 - extend.offset % 2;
    std::set<Int> all_edges{upper};
    Statements zeros;
    for (const auto& [position, is_zero] :
         {std::pair(Int{0}, skipped > 0),
          std::pair(middle, upper > middle && middle - skipped >= extend.length)}) {
      if (!is_zero) continue;
      zeros.push_back(format("n == {}", position));
      all_edges.insert({std::max<Int>(position, 1), position + 1});
    }
    const std::string value =
        either(format("n < {}", upper), {skipped > 0 ? "n - 1" : "n", 1},
               {format("{} - n", extend.period - (extend.offset > 0 ? 1 : 0)), -1});
    Statements text;
    if (!zeros.empty())
      text.push_back(format("if ({}) return {};", fmt::join(zeros, " || "), zero()));
    if (extend.negates) text.push_back(format("const {} v = {};", type_, value));
    text.push_back(extend.negates ? format("return n < {} ? v : {};", upper, times("-1"))
                                  : format("return {};", value));
    return {"extended",
            format("Continued with its {}mirror image.", extend.negates ? "negated " : ""), text,
            edges(all_edges)};
  }

  LinkText operator()(link::SineBins bins) {
    const std::string turned =
        value_of(format("-v.{}", parts_.imaginary), format("v.{}", parts_.real));
    return {"sines",
            "",
            {format("if (n >= 1 && n <= {}) {};", bins.length, next_.store("n - 1", 1, turned))},
            edges({1, bins.length + 1})};
  }

  LinkText operator()(link::Reverse reverse) {
    return {"reversed", "", passing_on(access({format("{} - n", reverse.length - 1), -1}))};
  }

  LinkText operator()(link::Alternate /*unused*/) {
    Statements change{format("if (n & 1) v = {};", times("-1"))};
    if (next_.step % 2 != 0) {
      const Statements signs(as_size(draft_.lanes() / 2), "1, -1");
      change.push_back(format("v = {};", times(format("(lane_t)({})", fmt::join(signs, ", ")))));
    }
    return {"alternated", "", changing_value(change)};
  }

  LinkText operator()(link::Weight weight) {
    const std::string factor = draft_.real(weight.factor);
    const std::string value =
        weight.keeps_real ? value_of(format("v.{} * {}", parts_.real, factor), "0") : times(factor);
    return {"weighted", "",
            changing_value({format("if (n == {}) v = {};", weight.position, value)}),
            edges({weight.position, weight.position + 1})};
  }

  LinkText operator()(const link::Lags& lags) {
    return {"by_lag",
            "The filter's tap for each lag; the negative lags come last.",
            {format("const index_t lag = n < {} ? n : n - {};", lags.outputs, lags.period),
             format("index_t tap = lag + {};", lags.start),
             lags.wraps ? wrapping("tap", lags.inputs) : "",
             format("if (lag <= -{} || tap < 0 || tap >= {}) return {};", lags.inputs, lags.taps,
                    zero()),
             format("return {};",
                    next_.load(lags.reversed ? format("{} - tap", lags.taps - 1) : "tap"))}};
  }

  LinkText operator()(link::Deinterleave order) {
    return {"deinterleaved", "Successive frequencies go to successive rows of the convolution.",
            passing_on(access({format("n % {0} * {1} + n / {0}", order.rows, order.length), 1}))};
  }

  /// In a vector, the lanes are at one place in different blocks.
  LinkText operator()(const link::Blocks& blocks) {
    const std::string back = blocks.start == 0 ? "" : format(" - {}", -blocks.start);
    Statements text{
        format("const index_t block = (count_t)n / {0}, within = (count_t)n % {0};", blocks.length),
        format("index_t m = block * {} + within{};", blocks.hop, back)};
    if (blocks.wraps) text.push_back(wrapping("m", blocks.count));
    NextLink next = next_;
    next.step = next_.step / blocks.length * blocks.hop;
    text.push_back(
        LinkPrinter(draft_, port_, next)
            .only_if(format("within < {} && (count_t)m < {}", blocks.used, blocks.count), "m"));
    return {"blocked", format("Blocks of {} that begin {} apart.", blocks.length, blocks.hop), text,
            edges({0, blocks.count}, next.step,
                  format("(n / {0} * {1} + n % {0}{2})", blocks.length, blocks.hop, back))};
  }

  LinkText operator()(link::Shift shift) {
    const Int edge = shift.period - shift.by;
    const std::string moved = shift.by == 0 ? "n" : format("n + {}", shift.by);
    return {"shifted", format("Moves on by {}, modulo {}.", shift.by, shift.period),
            passing_on(access({format("n < {0} ? {1} : n - {0}", edge, moved), 1})), edges({edge})};
  }

  LinkText operator()(link::Taper taper) {
    const std::string table = draft_.table(stores_ ? "out_window" : "in_window",
                                           window_table(*taper.weights, port_.problem.precision));
    return {"windowed", "", changing_value({format("v = {};", times(real_entries(table, "n")))})};
  }

  LinkText operator()(link::Alias alias) {
    const std::string twin = next_.load(std::to_string(alias.twin));
    return {"joined", "The Nyquist term is the sum of a frequency and its negative.",
            changing_value({format("if (n == {}) v = {};", alias.position, plus(twin))}),
            edges({alias.position + 1})};
  }

  LinkText operator()(const link::Measure& measure) {
    return {"measured", "", changing_value(value_statements(draft_, port_, measure, parts_))};
  }

  LinkText operator()(const link::Frames& frames) {
    const Framing& framing = frames.framing;
    const std::string within = next_.position(0);
    const std::string moved = next_.load(format("n - {}", framing.lead));
    const std::string comment =
        format("The frame at n begins {} samples earlier; beyond its ends, the signal is {}.",
               framing.lead, framing.reflects ? "reflected" : "0");
    if (next_.step != 0) {
      return {
          "framed",
          comment,
          {format("return {};", moved)},
          {format("n < {}", framing.lead),
           format("n > {}", framing.samples + framing.lead - framing.length - reach(next_.step))}};
    }
    Statements text{format("const index_t m = n + {} - {};", within, framing.lead)};
    if (framing.reflects) {
      text.push_back(format("const index_t sample = m < 0 ? -m : m < {} ? m : {} - m;",
                            framing.samples, 2 * framing.samples - 2));
      text.push_back(format("return {};", next_.load("sample - " + within)));
    } else {
      text.push_back(format("return (count_t)m < {} ? {} : {};", framing.samples, moved, zero()));
    }
    return {"framed", comment, text};
  }

  LinkText operator()(const link::Overlap& overlap) {
    const Framing& framing = overlap.framing;
    const std::string place = framing.lead == 0 ? "n" : format("(n + {})", framing.lead);
    Statements text{
        format("const index_t last = (count_t){0} / {1}, rest = (count_t){0} % {1};", place,
               framing.hop),
        format("{} v = {};", type_, zero()),
        format("for (index_t back = 0; back < {}; ++back) {{", framing.depth()),
        format("  const index_t frame = last - back, within = rest + back * {};", framing.hop),
        format("  if ((count_t)frame < {} && within < {})", framing.frames, framing.length),
        format("    v = {};", plus(next_.load(format("frame * {} + within", overlap.pitch)))),
        "}"};
    if (overlap.normalizes) {
      const std::string table = draft_.table(
          "envelope", envelope_table(framing, overlap.weights, port_.problem.precision));
      text.push_back(format("const index_t row = min(last, max(last - {}, (index_t){}));",
                            framing.spare_frames(), framing.depth() - 1));
      text.push_back(
          format("v = {};", times(real_entries(table, format("row * {} + rest", framing.hop)))));
    }
    text.emplace_back("return v;");
    return {"overlapped", "The sum of the frames that share sample n.", text,
            edges({framing.hop, (framing.length - 1) % framing.hop + 1}, next_.step,
                  format("(index_t)((count_t){} % {})", place, framing.hop))};
  }

 private:
  /// A position of the next link, and how much it grows with `n`.
  struct Target {
    std::string position;
    Int slope;
  };

  [[nodiscard]] std::string access(const Target& target) const {
    return stores_ ? next_.store(target.position, target.slope)
                   : next_.load(target.position, target.slope);
  }

  /// One call serves both, unless the lanes would lie differently.
  [[nodiscard]] std::string either(const std::string& condition, const Target& first,
                                   const Target& second) const {
    if (next_.step != 0) return format("{} ? {} : {}", condition, access(first), access(second));
    return access({format("{} ? {} : {}", condition, first.position, second.position), 0});
  }

  [[nodiscard]] Statements passing_on(const std::string& call) const {
    return {format("{}{};", stores_ ? "" : "return ", call)};
  }

  /// Elsewhere, loads give zero and stores do nothing.
  [[nodiscard]] std::string only_if(const std::string& condition, const char* position = "n") {
    if (stores_) return format("if ({}) {};", condition, next_.store(position));
    return format("return {} ? {} : {};", condition, next_.load(position), zero());
  }

  [[nodiscard]] Statements changing_value(Statements change) const {
    if (!stores_) change.insert(change.begin(), format("{} v = {};", type_, next_.load()));
    change.push_back(stores_ ? next_.store() + ";" : "return v;");
    return change;
  }

  Statements multiplying_by(const std::string& table) {
    if (!is_vector_)
      return changing_value({format("v = {}(v, {}[n]);", draft_.use("cmul"), table)});
    return changing_value({format("v = {}(v, {});", draft_.use("cmul_lanes"), entries(table))});
  }

  /// The `complex_t` of a table's entries at the lanes' positions.
  std::string entries(const std::string& table, const std::string& at = "n") {
    if (next_.step == 0) return draft_.spread(format("{}[{}]", table, at));
    if (next_.step == 1) return format("{}({} + {})", draft_.use("neighbouring_pairs"), table, at);
    if (next_.step == -1) {
      return format("{}({}({} + {} - (LANES - 1)))", draft_.use("backwards"),
                    draft_.use("neighbouring_pairs"), table, at);
    }
    return format("{}({} + {}, {})", draft_.use("spaced_pairs"), table, at, next_.step);
  }

  std::string real_entries(const std::string& table, const std::string& at) {
    return next_.step == 0 ? format("{}[{}].x", table, at) : entries(table, at) + ".lo";
  }

  std::string plus(const std::string& value) {
    return is_vector_ ? format("{}(v, {})", draft_.use("cadd_lanes"), value) : "v + " + value;
  }

  std::string value_of(const std::string& real, const std::string& imaginary) {
    return format("{}({}, {})", is_vector_ ? draft_.use("complex_of") : "(pair_t)", real,
                  imaginary);
  }

  std::string zero() { return is_vector_ ? value_of("0", "0") : "(pair_t)(0)"; }

  /// `v` times a real number, or one for each lane.
  std::string times(const std::string& factor) {
    if (is_vector_) return format("{}(v, {})", draft_.use("scaled_lanes"), factor);
    return factor == "-1" ? "-v" : "v * " + factor;
  }

  std::string sine_part() { return value_of(format("-v.{}", parts_.imaginary), "0"); }

  [[nodiscard]] std::string real_at(const std::string& position, Int slope) const {
    return format("{}.{}", next_.load(position, slope), parts_.real);
  }

  /// From a vector's first position to its last.
  [[nodiscard]] Int reach(Int step) const { return step * (draft_.lanes() - 1); }

  /// For each edge, the condition that some lanes lie below it and some do not.
  [[nodiscard]] Statements edges(const std::set<Int>& edges) const {
    return this->edges(edges, next_.step, "n");
  }

  [[nodiscard]] Statements edges(const std::set<Int>& edges, Int step,
                                 const std::string& position) const {
    Statements conditions;
    for (const Int edge : step == 0 ? std::set<Int>{} : edges) {
      conditions.push_back(format("({0} >= {1} && {0} < {2})", position,
                                  edge - std::max<Int>(reach(step), 0),
                                  edge - std::min<Int>(reach(step), 0)));
    }
    return conditions;
  }

  std::string own_table(const std::string& name, Table table) {
    return draft_.table((stores_ ? "out_" : "in_") + name, std::move(table));
  }

  Draft& draft_;
  const Port& port_;
  const NextLink& next_;
  bool stores_;
  bool is_vector_;
  /// Of `v`.
  const char* type_;
  Parts parts_;
};

}  // namespace

std::string NextLink::position(std::size_t of, const std::string& own) const {
  return of == axis ? own : format("n{}", of);
}

std::string NextLink::open_call(const std::string& own, Int slope) const {
  std::string text = (for_vectors ? for_vectors(own, step * slope) : function) + "(" + context;
  for (std::size_t of = 0; of < positions; ++of) text += ", " + position(of, own);
  return text;
}

std::string NextLink::load(const std::string& at, Int slope) const {
  return open_call(at, slope) + ")";
}

std::string NextLink::store(const std::string& at, Int slope, const std::string& value) const {
  return format("{}, {})", open_call(at, slope), value);
}

LinkText link_text(Draft& draft, const Port& port, const Link& link, const NextLink& next) {
  return std::visit(LinkPrinter(draft, port, next), link);
}

bool serves_vectors(const Link& link, Int step) {
  using namespace link;
  const auto serves = [step]<class Kind>(const Kind& one) {
    if constexpr (is_any_of<Kind, Blocks>) return step % one.length == 0;
    // A link that is not listed is applied to each lane by itself, which is always right.
    return step == 0 || is_any_of<Kind, Scale, Pad, Chirp, Rotate, Fold, EvenOdd, HalfComplex, Pair,
                                  Extend, SineBins, Reverse, Alternate, Weight, Shift, Taper, Alias,
                                  Measure, Frames, Overlap>;
  };
  return std::visit(serves, link);
}

Int positions_behind(const Link& link, Int count) {
  using namespace link;
  const auto behind = [count]<class Kind>(const Kind& one) -> Int {
    if constexpr (is_any_of<Kind, Scale, Chirp, Rotate, Alternate, Weight, Taper, Measure>)
      return count;
    if constexpr (is_any_of<Kind, Shift>) return count >= one.period ? one.period : 0;
    if constexpr (is_any_of<Kind, Pad>) return std::min(count, one.length);
    if constexpr (is_any_of<Kind, Fold>) return one.length / 2 + 1;
    if constexpr (is_any_of<Kind, EvenOdd, HalfComplex, Pair, Extend, SineBins, Reverse>)
      return one.length;
    return 0;
  };
  return count == 0 ? 0 : std::visit(behind, link);
}

std::vector<std::string> value_statements(Draft& draft, const Port& port, const Link& link,
                                          Parts parts) {
  const auto* measure = std::get_if<link::Measure>(&link);
  return measure != nullptr
             ? measure_statements(draft, *measure, parts)
             : scale_statements(draft, std::get<link::Scale>(link), port.problem.precision, parts);
}

}  // namespace fftsmith
