#pragma once

#include "fftsmith/transform.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

constexpr bool has_half_spectrum(Kind kind) {
  return kind == Kind::real_to_complex || kind == Kind::complex_to_real;
}

constexpr bool is_trigonometric(Kind kind) { return kind >= Kind::dct1 && kind <= Kind::dst4; }

/// A DCT's or DST's inverse is the forward transform of this kind. Other kinds map to themselves.
constexpr Kind inverse_of(Kind kind) {
  if (kind == Kind::dct2) return Kind::dct3;
  if (kind == Kind::dct3) return Kind::dct2;
  if (kind == Kind::dst2) return Kind::dst3;
  return kind == Kind::dst3 ? Kind::dst2 : kind;
}

/// The length of the DFT behind a transform. Its reciprocal undoes a forward and an inverse one.
constexpr Int period_of(Kind kind, Int length) {
  if (kind == Kind::dct1) return 2 * (length - 1);
  if (kind == Kind::dst1) return 2 * (length + 1);
  return is_trigonometric(kind) ? 2 * length : length;
}

constexpr bool is_sine(Kind kind) { return kind >= Kind::dst1 && kind <= Kind::dst4; }

/// How many half steps the first sample of a DCT or DST lies from its point of symmetry. For the
/// first coefficient, that is the offset of inverse_of() the kind.
constexpr Int offset_of(Kind kind) {
  if (kind == Kind::dct1 || kind == Kind::dct3) return 0;
  return kind == Kind::dst1 || kind == Kind::dst3 ? 2 : 1;
}

}  // namespace fftsmith
