#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include "tools/command/files/element.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::size_t max_npy_header_bytes = std::size_t{1} << 20;
/// NumPy's own limit.
inline constexpr std::size_t max_npy_rank = 64;

/// What the start of a .npy file says of the array that follows.
struct NpyHeader {
  ElementType type;
  Shape shape{};
  bool fortran_order = false;

  /// Throws if the size overflows.
  [[nodiscard]] std::size_t data_bytes() const { return checked_product(shape, type.bytes()); }
};

/// Reads a header of version 1, 2 or 3 and leaves the stream at the data.
/// Throws std::runtime_error with the cause.
NpyHeader read_npy_header(std::istream& stream);

/// The bytes that numpy.save() puts before the data.
std::string format_npy_header(const NpyHeader& header);

}  // namespace fftsmith::tools
