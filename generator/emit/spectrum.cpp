#include "generator/emit/spectrum.hpp"

#include <algorithm>

#include "generator/emit/tables.hpp"

namespace fftsmith {
namespace {

using fmt::format;

std::string users_spectrum(Draft& draft) {
  draft.add_buffer("__global const pair_t*", "spectrum", {.buffer = Buffer::spectrum}, false, true);
  return "io->spectrum";
}

}  // namespace

bool has_spectrum_rows(const Problem& problem) {
  return problem.filter &&
         (problem.resolved > 1 ||
          std::ranges::any_of(problem.loops, [](const Dim& loop) { return loop.spectrum != 0; }));
}

std::string spectrum_factor(Draft& draft, Int length, bool of_rader, const std::string& k) {
  const Problem& problem = draft.problem();
  if (of_rader) {
    const Table table = rader_spectrum(length + 1, problem.mirrored, problem.precision);
    return draft.spread(format("{}[{}]", draft.table("spectrum", table), k));
  }
  const FilterSpectrum& filter = problem.filter.value();
  const std::string spectrum =
      filter.chirp ? draft.table("spectrum", chirp_spectrum(*filter.chirp, problem.resolved, length,
                                                            problem.precision))
                   : users_spectrum(draft);
  if (!has_spectrum_rows(problem)) return draft.spread(format("{}[{}]", spectrum, k));
  const Sum offset = Sum(draft.is_wide()).add("place->spectrum").add("k", filter.stride);
  draft.define_for_lines("row_spectrum", "int k", format("{}[{}]", spectrum, offset.text()));
  return format("row_spectrum(io, {}place, {})", draft.lanes() > 1 ? "" : "&", k);
}

}  // namespace fftsmith
