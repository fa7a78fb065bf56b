#pragma once

#include "tools/verify/array.hpp"

namespace fftsmith::verify {

// What lies between a transform's DFTs and its arrays: windows, shifts, padding and frames.

/// From the input to the array that the DFTs take.
template <class Real>
void from_input(Array<Real>& array, const Transform& transform);

/// From the DFTs' result, with no axis halved, to the output.
template <class Real>
void to_output(Array<Real>& array, const Transform& transform);

/// The plain transform of an STFT's frames, with the spectrum's side and without the signal's.
Transform transform_of_frames(const Transform& transform);

template <class Real>
void cut_into_frames(Array<Real>& signal, const Transform& transform);

/// Returns each sample's sum of squared weights.
template <class Real>
std::vector<Real> overlap_and_add(Array<Real>& frames, const Transform& transform);

}  // namespace fftsmith::verify
