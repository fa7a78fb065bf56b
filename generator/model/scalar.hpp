#pragma once

#include <string_view>

#include "fftsmith/transform.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

Int scalar_bytes(Scalar type);

constexpr Scalar scalar_of(Precision precision) {
  return precision == Precision::float32 ? Scalar::float32 : Scalar::float64;
}

/// NumPy's name, or "bfloat16".
std::string_view name_of(Scalar type);

/// A boolean is neither an integer nor unsigned.
bool is_integer(Scalar type);
bool is_unsigned(Scalar type);

}  // namespace fftsmith
