#pragma once

#include <string>

#include "generator/emit/body.hpp"

namespace fftsmith {

/// Whether the lines of a convolution differ in their spectra, which `place.spectrum` then locates.
bool has_spectrum_rows(const Problem& problem);

/// The `complex_t` that a convolution of `length` multiplies the frequency `k` by.
std::string spectrum_factor(Body& body, const FilterSpectrum& filter, Int length,
                            const std::string& k);

}  // namespace fftsmith
