#pragma once

// Numbers as people type and read them. The parsers throw std::invalid_argument with the cause.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fftsmith::tools {

using Shape = std::vector<std::size_t>;

/// Zero or more: "1000", "2^20", "3*2^10".
std::size_t parse_count(std::string_view text);
/// The same, but not zero.
std::size_t parse_positive(std::string_view text);
/// A count with an optional sign.
std::ptrdiff_t parse_integer(std::string_view text);
/// Integers between commas: "0,-1".
std::vector<std::ptrdiff_t> parse_integers(std::string_view text);
/// A finite number or a quotient: "0.5", "1e-3", "1/32768".
double parse_real(std::string_view text);
/// The same, but not negative.
double parse_seconds(std::string_view text);
/// A count with an optional unit: "64K", "64KiB" and "65536" are the same; "64kB" is 64000.
std::size_t parse_bytes(std::string_view text);
/// Positive lengths between x, X or commas: "1080x1920", "64,64", "2^20", "(64, 64)".
Shape parse_shape(std::string_view text);

/// The product of `first` and the lengths. Throws if it overflows.
std::size_t checked_product(const Shape& lengths, std::size_t first = 1);

/// "1080x1920".
std::string format_shape(const Shape& shape);
/// "512 B", "48 KiB", "1.5 MiB".
std::string format_bytes(std::size_t bytes);

}  // namespace fftsmith::tools
