#include "generator/emit/factors.hpp"

#include <algorithm>
#include <cmath>

#include "generator/emit/coverage.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

/// Tables up to this size stay in the nearest cache, where a load is cheaper than a product.
constexpr Int cached_table_bytes = 2 * kibibyte;

/// Up to this size, all the twiddles of a split stay in a CPU's caches beside the data.
constexpr Int split_table_bytes = 512 * kibibyte;

/// Every power below `radix` is one below `width` times one that is a multiple of it.
std::vector<Int> basic_powers(Int radix, Int width) {
  std::vector<Int> powers;
  for (Int r = 1; r < radix; r += r < width ? 1 : width) powers.push_back(r);
  return powers;
}

Int square_width(Int radix) { return static_cast<Int>(std::ceil(std::sqrt(as_real(radix)))); }

/// Defines `pair_t root(io, e)`, which is exp(-2 pi i e / modulus).
std::string define_root(Draft& draft, Int modulus, Precision precision) {
  const RootTables roots(modulus, precision);
  const int shift = roots.shift;
  const Int step = Int{1} << shift;
  const std::string coarse = draft.table("coarse_roots", roots.coarse);
  const std::string fine = draft.table("fine_roots", roots.fine);
  return draft.define(
      "pair_t", "root", "const io_t* io, count_t e",
      {format("const pair_t coarse = {}[e >> {}];", coarse, shift),
       format("return coarse + {}(coarse, {}[e & {}]);", draft.use("cmul"), fine, step - 1)},
      format("exp(-2 pi i e / {}). The fine table holds its roots less 1, so they add next to no "
             "error.",
             modulus));
}

/// Whether the vectors of lines have few frequencies, which are known ahead of the launch.
bool has_tabled_split(const Body& body) {
  const Problem& problem = body.problem;
  const std::vector<Dim>& loops = problem.loops;
  return body.draft.lanes() > 1 && !loops.empty() && loops.front().frequency == 1 &&
         std::ranges::count(loops, 0, &Dim::frequency) + 1 == std::ssize(loops) &&
         !Coverage(body).straddles &&
         (body.sharing.per_group % body.draft.lanes() == 0 ||
          body.sharing.per_group == loops.front().length) &&
         loops.front().length * problem.axes.front().length * complex_bytes(problem.precision) <=
             split_table_bytes;
}

/// The table has a row for each vector of lines, in the order in which the pass reads it.
OuterTwiddle tabled_outer_twiddle(Body& body, const Digit& digit) {
  Draft& draft = body.draft;
  const Problem& problem = body.problem;
  const Int lanes = draft.lanes();
  const Int lines = problem.loops.front().length;
  const Int length = problem.axes.front().length;
  const Int modulus = problem.resolved * length;
  const bool overlaps = Coverage(body).overlaps;
  const auto exponent = [=, radix = digit.radix, time = digit.time](Int i) {
    const Int first = i / lanes / length * lanes;
    const Int line = (overlaps ? std::min(first, lines - lanes) : first) + i % lanes;
    const Int entry = i / lanes % length;
    return std::min(line, lines - 1) * (entry / radix + entry % radix * time);
  };
  const std::string key =
      format("split twiddles {} {} {} {} {}", modulus, lines, length, digit.radix, overlaps);
  const std::string table =
      draft.table("split_twiddles", in_lanes(root_table(key, round_up(lines, lanes) * length,
                                                        modulus, problem.precision, exponent),
                                             lanes, problem.precision));
  return {{format("__global const complex_t* twiddles = {} + {} / LANES * {};", table,
                  overlaps ? "(place->frequency + LANES - 1)" : "place->frequency", length)},
          each_value(digit.radix, format("v[r] = {}(v[r], twiddles[n * {} + r]);",
                                         draft.use("cmul_lanes"), digit.radix))};
}

}  // namespace

std::string inner_twiddle(Body& body, const Digit& digit) {
  Draft& draft = body.draft;
  const Precision precision = body.problem.precision;
  const Int radix = digit.radix;
  const Int count = digit.frequency;
  // A load that serves a whole vector is cheaper than a product, wherever it comes from.
  const bool is_shared = draft.lanes() > 1;
  const bool loads_all =
      is_shared || count * (radix - 1) * complex_bytes(precision) <= cached_table_bytes;
  const Int width = loads_all ? radix : square_width(radix);
  const std::vector<Int> powers = basic_powers(radix, width);
  // Neighbouring work-items take neighbouring k; a vector takes all powers of its k.
  const Int power_step = is_shared ? 1 : count;
  const Int k_step = is_shared ? std::ssize(powers) : 1;
  const std::string table = draft.table(
      digit.name + "_twiddles",
      root_table(format("twiddles {} {} {} {}", count, radix, width, k_step),
                 count * std::ssize(powers), count * radix, precision, [=](Int i) {
                   return i / k_step % count * powers[as_size(i / power_step) % powers.size()];
                 }));

  Statements text{
      format("__global const pair_t* w = {} + {};", table, Sum().add("k", k_step).text())};
  for (Int i = 0; i < std::ssize(powers); ++i) {
    text.push_back(format("const complex_t w{} = {};", powers[as_size(i)],
                          is_shared ? format("{}(w + {})", draft.use("spread_from"), i)
                                    : format("w[{}]", i * power_step)));
  }
  const std::string multiply = draft.use_for_lanes("cmul");
  for (Int r = 1; r < radix; ++r) {
    const bool is_basic = r < width || r % width == 0;
    const std::string factor =
        is_basic ? format("w{}", r) : format("{}(w{}, w{})", multiply, r - r % width, r % width);
    text.push_back(format("v[{0}] = {1}(v[{0}], {2});", r, multiply, factor));
  }
  return draft.define("void", "twiddle_" + digit.name, "const io_t* io, complex_t* v, int k", text,
                      format("Multiplies v[r] by exp(-2 pi i k r / {}).", count * radix)) +
         "(io, v, k);";
}

OuterTwiddle outer_twiddle(Body& body, const Digit& digit) {
  if (has_tabled_split(body)) return tabled_outer_twiddle(body, digit);
  Draft& draft = body.draft;
  const Problem& problem = body.problem;
  const Int width = square_width(digit.radix);
  const std::vector<Int> powers = basic_powers(digit.radix, width);
  const auto step = [&](Int power) {
    return format("steps[{}]", std::ranges::find(powers, power) - powers.begin());
  };

  const std::string root =
      define_root(draft, problem.resolved * problem.axes.front().length, problem.precision);
  const std::string line_root =
      draft.define_for_lines("line_root", "index_t n", root + "(io, place->frequency * n)");
  const std::string multiply = draft.use_for_lanes("cmul");
  Statements text;
  for (Int r = 1; r < width; ++r)
    text.push_back(format("const complex_t w{} = {}(w0, {});", r, multiply, step(r)));
  for (Int r = 0; r < digit.radix; ++r) {
    const std::string factor =
        r < width ? format("w{}", r)
                  : format("{}(w{}, {})", multiply, r % width, step(r - r % width));
    text.push_back(format("v[{0}] = {1}(v[{0}], {2});", r, multiply, factor));
  }
  const std::string function = draft.define(
      "void", "twiddle_split", "complex_t* v, complex_t w0, const complex_t* steps", text,
      "The twiddles between the kernels of a split: v[r] times w0 times a step to the r.");

  OuterTwiddle twiddle{
      {format("complex_t steps[{}];", powers.size())},
      format("{}(v, {}(io, {}, n), steps);", function, line_root, body.place_pointer)};
  for (const Int power : powers) {
    twiddle.preparation.push_back(format("{} = {}(io, {}, {});", step(power), line_root,
                                         body.place_pointer, power * digit.time));
  }
  return twiddle;
}

}  // namespace fftsmith
