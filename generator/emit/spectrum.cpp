#include "generator/emit/factors.hpp"

#include <algorithm>

#include "generator/emit/place_text.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

Table chirp_spectrum(ChirpFilter filter, Int rows, Int length, Precision precision) {
  const Int modulus = 2 * filter.length;
  const Exponents exponents = [=](Int i) {
    const Int n = i < filter.outputs ? i : rows * length - i;
    if (i >= filter.outputs && n >= filter.inputs) return no_root;
    return multiply_mod(n, modulus - n, modulus);
  };
  const Parity parity = filter.inputs == filter.outputs ? Parity::even : Parity::none;
  return spectrum_table(format("chirp spectrum {} {} {} {} {}", filter.length, filter.inputs,
                               filter.outputs, rows, length),
                        rows, length, parity, modulus, precision,
                        [=]() -> const Exponents& { return exponents; });
}

}  // namespace

bool has_spectrum_rows(const Problem& problem) {
  return problem.filter &&
         (problem.resolved > 1 ||
          std::ranges::any_of(problem.loops, [](const Dim& loop) { return loop.spectrum != 0; }));
}

std::string spectrum_factor(Body& body, const FilterSpectrum& filter, Int length,
                            const std::string& k) {
  Draft& draft = body.draft;
  const Problem& problem = body.problem;
  std::string spectrum = "io->spectrum";
  if (filter.chirp) {
    spectrum = draft.table("chirp_spectrum", chirp_spectrum(*filter.chirp, problem.resolved, length,
                                                            problem.precision));
  } else {
    add_buffer(draft, "__global const pair_t*", "spectrum", {.buffer = Buffer::spectrum},
               problem.precision, false, true);
  }
  if (!has_spectrum_rows(problem)) return draft.spread(format("{}[{}]", spectrum, k));
  const Sum offset = Sum(draft.is_wide()).add("place->spectrum").add("k", filter.stride);
  return format(
      "{}(io, {}, {})",
      draft.define_for_lines("row_spectrum", "int k", format("{}[{}]", spectrum, offset.text())),
      body.place_pointer, k);
}

std::string filtered_by_callback(Body& body, const FilterSpectrum& filter, const std::string& k) {
  Draft& draft = body.draft;
  const std::string one = define_spectrum_callback(draft, body.problem);
  const bool has_rows = has_spectrum_rows(body.problem);
  const auto offset = [&](const std::string& line, const std::string& frequency) {
    return Sum(draft.is_wide())
        .add(has_rows ? line + ".spectrum" : "0")
        .add(frequency, filter.stride)
        .text();
  };
  if (draft.lanes() == 1) return format("{}(io, {}, v[r])", one, offset("place", "(" + k + ")"));
  const std::string all = draft.define(
      "complex_t", "filtered_lanes", "const io_t* io, const line_t* places, int k, complex_t v",
      {"pair_t pairs[LANES];", draft.use("split_lanes") + "(v, pairs);",
       "NO_UNROLL for (int lane = 0; lane < LANES; ++lane)",
       format("  pairs[lane] = {}(io, {}, pairs[lane]);", one, offset("places[lane]", "k")),
       format("return {}(pairs);", draft.use("join_lanes"))});
  return format("{}(io, {}, {}, v[r])", all, has_rows ? body.place_pointer : "0", k);
}

}  // namespace fftsmith
