#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include "fftsmith/transform.hpp"

namespace fftsmith::tools {

/// A type of real number that a file may hold.
struct NumberType {
  /// NumPy's name, its code without the byte order, and SigMF's code: "int16", "i2" and "i16".
  std::string_view name;
  std::string_view code;
  std::string_view sigmf;
  std::size_t bytes;
  Scalar scalar;
  /// Reads one that lies in the host's byte order, and subtracts a bias.
  double (*value)(const char* stored, double bias);

  [[nodiscard]] bool is_unsigned() const { return code.starts_with('u'); }
  /// What such data is transformed in, unless the user says otherwise.
  [[nodiscard]] Precision precision() const {
    return bytes <= 2 || scalar == Scalar::float32 ? Precision::float32 : Precision::float64;
  }
};

/// A number, or a pair of them: the real part, then the imaginary one.
struct ElementType {
  NumberType part;
  bool complex = false;
  std::endian byte_order = std::endian::native;

  /// "int16", "complex64", or "complex int16" where NumPy has no name.
  [[nodiscard]] std::string name() const;
  /// NumPy's code without the byte order, such as "c8"; empty where NumPy has none.
  [[nodiscard]] std::string code() const;
  [[nodiscard]] std::size_t bytes() const { return (complex ? 2 : 1) * part.bytes; }
};

/// The type with one of NumPy's codes, such as "<c8". Throws std::runtime_error if there is none.
ElementType element_type(std::string_view code);

/// The type that the device computes in.
ElementType element_type(Precision precision, bool complex);

/// The type with NumPy's name or SigMF's, such as "complex64", "cu8" or "ri16_be". It is
/// little-endian unless it says otherwise. Throws std::invalid_argument if there is none.
ElementType parse_element_type(std::string_view text);

}  // namespace fftsmith::tools
