#include "generator/emit/link_text.hpp"

#include "generator/codelet/print.hpp"
#include "generator/emit/tables.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// Brings a variable that is less than one period off into [0, period), and cannot overflow.
std::string wrapping(const char* variable, Int period) {
  return format("{0} += {0} < 0 ? {1} : {0} >= {1} ? -{1} : 0;", variable, period);
}

class LinkPrinter {
 public:
  LinkPrinter(Draft& draft, const Port& port, const NextLink& next)
      : draft_(draft), port_(port), next_(next), stores_(port.stores) {}

  LinkText operator()(const link::Scale& scale) {
    const bool conjugates = scale.forward.conjugate || scale.inverse.conjugate;
    return {"scaled",
            conjugates ? "An inverse transform is a forward one between conjugations." : "",
            changing_value(scale_statements(draft_, scale, port_.problem.precision))};
  }

  LinkText operator()(link::Pad pad) {
    if (stores_) return {"cropped", "", {format("if (n < {}) {};", pad.length, next_.store())}};
    return {"padded", "", {format("return n < {} ? {} : (pair_t)(0);", pad.length, next_.load())}};
  }

  LinkText operator()(link::Chirp chirp) {
    const Int modulus = 2 * chirp.length;
    const std::string table =
        roots("chirp", format("chirp {} {}", chirp.count, chirp.length), chirp.count, modulus,
              [=](Int n) { return multiply_mod(n, n, modulus); });
    return {"chirped", format("Multiplies by exp(-i pi n^2 / {}).", chirp.length),
            changing_value({format("v = {}(v, {}[n]);", draft_.use("cmul"), table)})};
  }

  LinkText operator()(link::Rotate by) {
    const std::string angle = format("({}{}) / {}", Sum().add("n", by.step).text(),
                                     by.start > 0 ? format(" + {}", by.start) : "", by.modulus);
    const std::string table =
        roots("rotation", format("rotation {} {}", by.count, angle), by.count, by.modulus,
              [=](Int n) { return (by.step * n + by.start) % by.modulus; });
    return {"rotated", format("Multiplies by exp(-2 pi i {}).", angle),
            changing_value({format("v = {}(v, {}[n]);", draft_.use("cmul"), table)})};
  }

  LinkText operator()(link::Fold fold) {
    // Where the body sees both a position and its mirror image, only the lower one counts.
    Statements text{format("const bool upper = n > {};", fold.length / 2),
                    format("const bool twinned = (count_t)n % {} == 0;",
                           fold.period % 2 == 0 ? fold.period / 2 : fold.period)};
    const std::string source = format("upper ? {} - n : n", fold.length);
    const std::string fix =
        format("v.y = n == 0 || 2 * n == {} ? 0 : upper ? -v.y : v.y;", fold.length);
    if (stores_) {
      text.insert(text.end(), {fix, format("if (!upper || !twinned) {};", next_.store(source))});
    } else if (fold.period > 1 && port_.side.callback == nullptr) {
      // A branch would make each load wait for the last; only a callback minds a second one.
      text = {text.front(), format("pair_t v = {};", next_.load(source)), fix, "return v;"};
    } else {
      text.insert(text.end(),
                  {"if (upper && twinned) return (pair_t)(0);",
                   format("pair_t v = {};", next_.load(source)), fix,
                   format("return twinned && n != 0 && 2 * n != {} ? v + v : v;", fold.length)});
    }
    return {"folded",
            "Memory holds the lower half of the spectrum; the upper half is its conjugate.", text};
  }

  LinkText operator()(link::EvenOdd order) {
    return {
        "reordered", "Even samples first, then odd samples backwards.",
        moving_to(format("2 * n < {} ? 2 * n : {} - 2 * n", order.length, 2 * order.length - 1))};
  }

  LinkText operator()(link::HalfComplex half) {
    const std::string comment = format("Position n is the reals at n and {} - n.", half.length);
    const std::string opposite = format("{} - n", half.length);
    if (stores_) {
      return {"unpacked",
              comment,
              {next_.store() + ";", format("if (n != 0 && n != {}) {};", opposite,
                                           next_.store(opposite, "(pair_t)(-v.y, 0)"))}};
    }
    return {"packed",
            comment,
            {format("const real_t x = {}.x;", next_.load()),
             format("return (pair_t)(x, n == 0 ? 0 : n == {} ? x : {}.x);", opposite,
                    next_.load(opposite))}};
  }

  LinkText operator()(link::Pair pair) {
    const std::string opposite = format("{} - 2 * n", pair.length - 1);
    const std::string comment = format("Position n is the reals at 2 n and {}.", opposite);
    if (stores_) {
      return {"unpaired",
              comment,
              {next_.store("2 * n") + ";", next_.store(opposite, "(pair_t)(-v.y, 0)") + ";"}};
    }
    return {"paired",
            comment,
            {format("return (pair_t)({}.x, {}.x);", next_.load("2 * n"), next_.load(opposite))}};
  }

  LinkText operator()(link::Extend extend) {
    const Int n = extend.length;
    if (!extend.odd) {
      return {"extended", "The even continuation.",
              moving_to(format("n < {} ? n : {} - n", n, 2 * n - 2))};
    }
    return {"extended",
            "The odd continuation.",
            {format("if (n == 0 || n == {}) return (pair_t)(0);", n + 1),
             format("const pair_t v = {};",
                    next_.load(format("n <= {} ? n - 1 : {} - n", n, 2 * n + 1))),
             format("return n <= {} ? v : -v;", n)}};
  }

  LinkText operator()(link::SineBins bins) {
    return {"sines",
            "",
            {format("if (n >= 1 && n <= {}) {};", bins.length,
                    next_.store("n - 1", "(pair_t)(-v.y, 0)"))}};
  }

  LinkText operator()(link::Reverse reverse) {
    return {"reversed", "", moving_to(format("{} - n", reverse.length - 1))};
  }

  LinkText operator()(link::Alternate /*unused*/) {
    return {"alternated", "", changing_value({"if (n & 1) v = -v;"})};
  }

  LinkText operator()(link::Weight weight) {
    return {"weighted", "",
            changing_value(
                {format("if (n == {}) v *= {};", weight.position, draft_.real(weight.factor))})};
  }

  LinkText operator()(const link::Lags& lags) {
    return {"by_lag",
            "The filter's tap for each lag; the negative lags come last.",
            {format("const index_t lag = n < {} ? n : n - {};", lags.outputs, lags.period),
             format("index_t tap = lag + {};", lags.start),
             lags.wraps ? wrapping("tap", lags.inputs) : "",
             format("if (lag <= -{} || tap < 0 || tap >= {}) return (pair_t)(0);", lags.inputs,
                    lags.taps),
             format("return {};",
                    next_.load(lags.reversed ? format("{} - tap", lags.taps - 1) : "tap"))}};
  }

  LinkText operator()(link::Deinterleave order) {
    return {"deinterleaved", "Successive frequencies go to successive rows of the convolution.",
            moving_to(format("n % {0} * {1} + n / {0}", order.rows, order.length))};
  }

  LinkText operator()(const link::Blocks& blocks) {
    Statements text{
        format("const index_t block = (count_t)n / {0}, within = (count_t)n % {0};", blocks.length),
        format("index_t m = block * {} + within{};", blocks.hop,
               blocks.start == 0 ? "" : format(" - {}", -blocks.start))};
    if (blocks.wraps) text.push_back(wrapping("m", blocks.count));
    const std::string exists = format("within < {} && (count_t)m < {}", blocks.used, blocks.count);
    text.push_back(stores_ ? format("if ({}) {};", exists, next_.store("m"))
                           : format("return {} ? {} : (pair_t)(0);", exists, next_.load("m")));
    return {"blocked", format("Blocks of {} that begin {} apart.", blocks.length, blocks.hop),
            text};
  }

 private:
  [[nodiscard]] Statements changing_value(Statements change) const {
    if (!stores_) change.insert(change.begin(), format("pair_t v = {};", next_.load()));
    change.push_back(stores_ ? next_.store() + ";" : "return v;");
    return change;
  }

  [[nodiscard]] Statements moving_to(const std::string& position) const {
    return {stores_ ? next_.store(position) + ";" : format("return {};", next_.load(position))};
  }

  std::string roots(const std::string& name, const std::string& key, Int count, Int modulus,
                    std::function<Int(Int)> exponent) {
    return draft_.table(
        (stores_ ? "out_" : "in_") + name,
        root_table(key, count, modulus, port_.problem.precision, std::move(exponent)));
  }

  Draft& draft_;
  const Port& port_;
  const NextLink& next_;
  bool stores_;
};

}  // namespace

std::string NextLink::position(std::size_t of, const std::string& own) const {
  return of == axis ? own : format("n{}", of);
}

std::string NextLink::arguments(const std::string& own) const {
  std::string text = "io, at";
  for (std::size_t of = 0; of < positions; ++of) text += ", " + position(of, own);
  return text;
}

std::string NextLink::load(const std::string& at) const {
  return format("{}({})", function, arguments(at));
}

std::string NextLink::store(const std::string& at, const std::string& value) const {
  return format("{}({}, {})", function, arguments(at), value);
}

LinkText link_text(Draft& draft, const Port& port, const Link& link, const NextLink& next) {
  return std::visit(LinkPrinter(draft, port, next), link);
}

std::vector<std::string> scale_statements(Draft& draft, const link::Scale& scale,
                                          Precision precision, Parts parts) {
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

}  // namespace fftsmith
