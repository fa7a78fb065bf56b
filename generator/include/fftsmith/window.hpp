#pragma once

#include <cstddef>
#include <vector>

#include "fftsmith/export.hpp"

namespace fftsmith {

/// As scipy.signal.get_window has them.
enum class WindowKind { rectangular, hann, hamming, blackman, blackman_harris, flat_top, bartlett };

/// The weights for Transform::windows. A periodic window suits a spectrum; it is the symmetric one
/// of length + 1 without its last weight.
FFTSMITH_EXPORT std::vector<double> window(WindowKind kind, std::size_t length,
                                           bool periodic = true);

}  // namespace fftsmith
