#include "generator/emit/factors.hpp"

#include <algorithm>

#include "generator/emit/tables.hpp"

namespace fftsmith {
namespace {

using fmt::format;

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

}  // namespace fftsmith
