#include "generator/emit/twiddles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "generator/emit/tables.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// Tables up to this size stay in the nearest cache, where a load is cheaper than a product.
constexpr Int cached_table_bytes = 2 * kibibyte;

/// Every power below `radix` is one below `width` times one that is a multiple of it.
std::vector<Int> basic_powers(Int radix, Int width) {
  std::vector<Int> powers;
  for (Int r = 1; r < radix; r += r < width ? 1 : width) powers.push_back(r);
  return powers;
}

Int square_width(Int radix) { return static_cast<Int>(std::ceil(std::sqrt(as_real(radix)))); }

/// Defines `pair_t root(io, e)`, which is exp(-2 pi i e / modulus).
void define_root(Draft& draft, Int modulus) {
  const Precision precision = draft.problem().precision;
  const auto shift = std::bit_width(as_size(modulus)) / 2;
  const Int step = Int{1} << shift;
  const std::string coarse = draft.table(
      "coarse_roots", root_table(format("coarse roots {}", modulus), ceil_div(modulus, step),
                                 modulus, precision, [=](Int i) { return i * step; }));
  const std::string fine = draft.table(
      "fine_roots", complex_table(format("fine roots {}", modulus), step, precision,
                                  [=](Int i) { return unit_root(i, modulus) - ExactComplex{1}; }));
  draft.helpers().function(format("exp(-2 pi i e / {}). The fine table holds its roots less 1, so "
                                  "they add next to no error.",
                                  modulus),
                           "pair_t root(const io_t* io, count_t e)",
                           {format("const pair_t coarse = {}[e >> {}];", coarse, shift),
                            format("return coarse + cmul(coarse, {}[e & {}]);", fine, step - 1)});
}

}  // namespace

std::string inner_twiddle(Draft& draft, const Digit& digit) {
  const std::string name = "twiddle_" + digit.name;
  if (draft.needs_defining(name)) {
    const Precision precision = draft.problem().precision;
    const Int radix = digit.radix;
    const Int count = digit.frequency;
    const bool lanes = draft.lanes() > 1;
    const bool loads_all =
        lanes || count * (radix - 1) * complex_bytes(precision) <= cached_table_bytes;
    const Int width = loads_all ? radix : square_width(radix);
    const std::vector<Int> powers = basic_powers(radix, width);
    // Neighbouring work-items take neighbouring k; a single one takes all powers of its k.
    const Int power_step = lanes ? 1 : count;
    const Int k_step = lanes ? std::ssize(powers) : 1;
    const std::string table = draft.table(
        digit.name + "_twiddles",
        root_table(format("twiddles {} {} {}", count, radix, width), count * std::ssize(powers),
                   count * radix, precision, [=](Int i) {
                     return i / k_step % count * powers[as_size(i / power_step) % powers.size()];
                   }));

    std::vector<std::string> body{
        format("__global const pair_t* w = {} + {};", table, Sum().add("k", k_step).text())};
    for (Int i = 0; i < std::ssize(powers); ++i) {
      body.push_back(format("const complex_t w{} = {};", powers[as_size(i)],
                            draft.spread(format("w[{}]", i * power_step))));
    }
    const std::string multiply = draft.for_lanes("cmul");
    for (Int r = 1; r < radix; ++r) {
      const bool is_basic = r < width || r % width == 0;
      const std::string factor =
          is_basic ? format("w{}", r) : format("{}(w{}, w{})", multiply, r - r % width, r % width);
      body.push_back(format("v[{0}] = {1}(v[{0}], {2});", r, multiply, factor));
    }
    draft.helpers().function(format("Multiplies v[r] by exp(-2 pi i k r / {}).", count * radix),
                             format("void {}(const io_t* io, complex_t* v, int k)", name), body);
  }
  return name + "(io, v, k);";
}

OuterTwiddle outer_twiddle(Draft& draft, const Digit& digit) {
  const Int width = square_width(digit.radix);
  const std::vector<Int> powers = basic_powers(digit.radix, width);
  const auto step = [&](Int power) {
    return format("steps[{}]", std::ranges::find(powers, power) - powers.begin());
  };

  if (draft.needs_defining("twiddle_split")) {
    const Problem& problem = draft.problem();
    define_root(draft, problem.resolved * problem.axes.front().length);
    draft.define_for_lines("line_root", "index_t n", "root(io, place->frequency * n)");
    const std::string multiply = draft.for_lanes("cmul");
    std::vector<std::string> body;
    for (Int r = 1; r < width; ++r)
      body.push_back(format("const complex_t w{} = {}(w0, {});", r, multiply, step(r)));
    for (Int r = 0; r < digit.radix; ++r) {
      const std::string factor =
          r < width ? format("w{}", r)
                    : format("{}(w{}, {})", multiply, r % width, step(r - r % width));
      body.push_back(format("v[{0}] = {1}(v[{0}], {2});", r, multiply, factor));
    }
    draft.helpers().function(
        format("The twiddles between this kernel and the {}: v[r] times w0 times a step to the r.",
               problem.mirrored ? "next" : "last"),
        "void twiddle_split(complex_t* v, complex_t w0, const complex_t* steps)", body);
  }

  const std::string place = draft.lanes() > 1 ? "place" : "&place";
  OuterTwiddle twiddle{{format("complex_t steps[{}];", powers.size())},
                       format("twiddle_split(v, line_root(io, {}, n), steps);", place)};
  for (const Int power : powers) {
    twiddle.preparation.push_back(
        format("{} = line_root(io, {}, {});", step(power), place, power * digit.time));
  }
  return twiddle;
}

}  // namespace fftsmith
