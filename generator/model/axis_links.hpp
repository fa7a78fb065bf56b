#pragma once

#include "generator/model/problem.hpp"

namespace fftsmith {

/// Turns the axes' extents into links, and makes each DCT or DST the DFT of its continuation.
/// That suits complex values; plan/trigonometric.cpp does better for real ones.
Problem with_axes_linked(Problem problem);

/// The same for a problem that only copies: its axes end as loops.
Problem as_copy(Problem problem);

/// What continues the samples of a DCT or DST to a whole period.
link::Extend continuation_of(Kind kind, Int length);

/// Whether the links would load some elements twice, which a callback would notice.
bool loads_twice(const Problem& problem);

/// Whether two frequencies of an axis are stored as one Nyquist term. Only a kernel that holds
/// whole lines of that one axis can do so, or for a halved axis any that transform it alone.
bool joins_nyquist_terms(const Problem& problem, std::size_t axis);

}  // namespace fftsmith
