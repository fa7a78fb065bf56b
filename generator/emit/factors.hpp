#pragma once

#include <string>
#include <vector>

#include "generator/emit/body.hpp"
#include "generator/emit/tile.hpp"

// What a pass multiplies by: twiddles, and the spectrum of a filter.
namespace fftsmith {

/// The statement that multiplies each v[r] by w^(k r), where `k` is the frequency that earlier
/// digits of the sequence have resolved.
std::string inner_twiddle(Body& body, const Digit& digit);

/// The same for the frequency that earlier kernels have resolved, which belongs to the line
/// `place`.
struct OuterTwiddle {
  /// Needed once for each line.
  std::vector<std::string> preparation;
  /// For a butterfly whose first element is `n`.
  std::string statement;
};

OuterTwiddle outer_twiddle(Body& body, const Digit& digit);

/// Whether the lines of a convolution differ in their spectra, which `place.spectrum` then locates.
bool has_spectrum_rows(const Problem& problem);

/// The `complex_t` that a convolution of `length` multiplies the frequency `k` by.
std::string spectrum_factor(Body& body, const FilterSpectrum& filter, Int length,
                            const std::string& k);

/// `v[r]` at that frequency, after the filter's callback and the product.
std::string filtered_by_callback(Body& body, const FilterSpectrum& filter, const std::string& k);

}  // namespace fftsmith
