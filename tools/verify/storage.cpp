#include "tools/verify/storage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace fftsmith::verify {
namespace {

constexpr long double infinity = std::numeric_limits<long double>::infinity();

struct Format {
  int bits;
  /// Of a float; 0 for an integer.
  int fraction_bits = 0;

  [[nodiscard]] Bits sign() const { return Bits{1} << (bits - 1); }
  [[nodiscard]] Bits all() const { return 2 * sign() - 1; }
  [[nodiscard]] Bits fraction() const { return (Bits{1} << fraction_bits) - 1; }
  [[nodiscard]] Bits infinite() const { return (sign() - 1) & ~fraction(); }
  [[nodiscard]] int exponent_bias() const { return (1 << (bits - fraction_bits - 2)) - 1; }

  /// Of a float without its sign. Infinity counts as the next number after the greatest.
  [[nodiscard]] long double magnitude(Bits pattern) const {
    const auto exponent = static_cast<int>(pattern >> fraction_bits);
    const Bits digits = (pattern & fraction()) + (exponent > 0 ? fraction() + 1 : 0);
    return std::ldexp(static_cast<long double>(digits),
                      std::max(exponent, 1) - exponent_bias() - fraction_bits);
  }
};

Format format_of(Scalar type) {
  using enum Scalar;
  if (type == float16 || type == bfloat16) return {16, type == float16 ? 10 : 7};
  if (type == float32) return {32, 23};
  if (type == float64) return {64, 52};
  if (type == int16 || type == uint16) return {16};
  if (type == int32 || type == uint32) return {32};
  return {type == int64 || type == uint64 ? 64 : 8};
}

/// Drops the digits of a number between -1 and 1 that a narrower float lacks.
Bits narrowed(double value, Format format) {
  const int exponent = std::max(std::ilogb(value), 1 - format.exponent_bias());
  const auto digits =
      static_cast<Bits>(std::ldexp(std::abs(value), format.fraction_bits - exponent));
  // The leading digit carries into the exponent.
  const auto below = static_cast<Bits>(exponent + format.exponent_bias() - 1);
  return (value < 0 ? format.sign() : 0) + (below << format.fraction_bits) + digits;
}

Interval rounded_to(Format format, Bits bits) {
  const Bits pattern = bits & ~format.sign();
  const auto midway_to = [&](Bits neighbour) {
    return (format.magnitude(pattern) + format.magnitude(neighbour)) / 2;
  };
  const long double low = pattern == 0 ? -midway_to(1) : midway_to(pattern - 1);
  const long double high = pattern == format.infinite() ? infinity : midway_to(pattern + 1);
  return pattern == bits ? Interval{low, high} : Interval{-high, -low};
}

}  // namespace

double epsilon_of(Precision precision) {
  return std::ldexp(1.0, -format_of(scalar_of(precision)).fraction_bits);
}

std::size_t scalar_bytes(Scalar type) { return static_cast<std::size_t>(format_of(type).bits / 8); }
bool is_floating(Scalar type) { return format_of(type).fraction_bits > 0; }
bool is_unsigned(Scalar type) {
  return type == Scalar::uint8 || type == Scalar::uint16 || type == Scalar::uint32 ||
         type == Scalar::uint64;
}

long double greatest(Scalar type) {
  const Format format = format_of(type);
  if (is_floating(type)) return format.magnitude(format.infinite() - 1);
  return number_in(type, is_unsigned(type) ? format.all() : format.sign() - 1);
}

static_assert(std::endian::native == std::endian::little, "a scalar is the first bytes of a Bits");

void store(std::span<std::byte> memory, Cell cell, Bits bits) {
  const std::size_t size = scalar_bytes(cell.type);
  std::memcpy(&memory[cell.place * size], &bits, size);
}

Bits load(std::span<const std::byte> memory, Cell cell) {
  const std::size_t size = scalar_bytes(cell.type);
  Bits bits = 0;
  std::memcpy(&bits, &memory[cell.place * size], size);
  return bits;
}

long double number_in(Scalar type, Bits bits) {
  if (type == Scalar::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Scalar::float64) return std::bit_cast<double>(bits);
  if (type == Scalar::boolean) return bits != 0 ? 1 : 0;
  if (is_unsigned(type)) return bits;
  const Format format = format_of(type);
  const Bits pattern = bits & ~format.sign();
  if (!is_floating(type)) return static_cast<long double>(pattern) - (bits & format.sign());
  if (pattern > format.infinite()) return std::numeric_limits<long double>::quiet_NaN();
  const long double magnitude = pattern == format.infinite() ? infinity : format.magnitude(pattern);
  return pattern == bits ? magnitude : -magnitude;
}

Bits random_scalar(Scalar type, std::uint64_t random) {
  const double value = static_cast<double>(static_cast<std::int64_t>(random)) * 0x1p-63;
  if (type == Scalar::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Scalar::float64) return std::bit_cast<Bits>(value);
  if (type == Scalar::boolean) return random & 1;
  return is_floating(type) ? narrowed(value, format_of(type)) : random & format_of(type).all();
}

Bits poison(Scalar type, std::size_t place) {
  const Format format = format_of(type);
  const Bits scrambled = (place + 1) * 0x9E37'79B9'7F4A'7C15 >> (64 - format.bits);
  const Bits quiet_nan = format.infinite() | (format.fraction() + 1) / 2;
  return is_floating(type) ? quiet_nan | scrambled : scrambled;
}

Interval numbers_stored_as(Scalar type, Bits bits, bool truncates) {
  const long double number = number_in(type, bits);
  if (std::isnan(number)) return {number, number};
  if (is_floating(type)) return rounded_to(format_of(type), bits);
  const long double least = is_unsigned(type) ? 0 : -greatest(type) - 1;
  const long double below = !truncates ? 0.5L : number <= 0 ? 1 : 0;
  const long double above = !truncates ? 0.5L : number >= 0 ? 1 : 0;
  return {number == least ? -infinity : number - below,
          number == greatest(type) ? infinity : number + above};
}

}  // namespace fftsmith::verify
