#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "fftsmith/transform.hpp"

namespace fftsmith::tools {

/// A type that the elements of a file may have.
struct ElementType {
  /// NumPy's name and its code without the byte order: "complex64" and "c8".
  std::string_view name;
  std::string_view code;
  /// 1 if real, 2 if complex.
  std::size_t scalars;
  std::size_t scalar_bytes;
  /// What such data is transformed in, unless the user says otherwise.
  Precision precision;
  /// Converts as many scalars as `to` holds, which lie in the host's byte order.
  void (*widen)(const char* from, std::span<double> to);

  [[nodiscard]] bool is_complex() const { return scalars == 2; }
  [[nodiscard]] std::size_t bytes() const { return scalars * scalar_bytes; }
};

/// The type with this code. Throws std::runtime_error if there is none.
const ElementType& element_type(std::string_view code);

/// The type that the device computes in.
const ElementType& element_type(Precision precision, bool complex);

}  // namespace fftsmith::tools
