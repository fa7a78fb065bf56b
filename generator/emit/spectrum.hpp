#pragma once

#include <string>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// Whether the lines of a convolution differ in their spectra, which `place.spectrum` then locates.
bool has_spectrum_rows(const Problem& problem);

/// The `complex_t` that a convolution of `length` multiplies the frequency `k` by: from the
/// problem's filter, or from the one of Rader's algorithm.
std::string spectrum_factor(Draft& draft, Int length, bool of_rader, const std::string& k);

}  // namespace fftsmith
