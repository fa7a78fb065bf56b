#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace fftsmith {

/// Every length, stride and count inside the generator.
using Int = std::int64_t;

/// Lengths with no larger prime factor are "smooth".
constexpr Int largest_smooth_prime = 13;

constexpr std::size_t as_size(Int value) { return static_cast<std::size_t>(value); }
constexpr double as_real(Int value) { return static_cast<double>(value); }
constexpr Int ceil_div(Int value, Int divisor) { return (value + divisor - 1) / divisor; }
constexpr Int round_up(Int value, Int multiple) { return ceil_div(value, multiple) * multiple; }

/// At least 1.
constexpr Int floor_power_of_two(Int n) {
  return static_cast<Int>(std::bit_floor(as_size(n < 1 ? 1 : n)));
}

Int product(const std::vector<Int>& values);

/// Ascending, with repeats. Empty for 1.
std::vector<Int> prime_factors(Int n);
Int largest_prime_factor(Int n);
inline bool is_smooth(Int n) { return largest_prime_factor(n) <= largest_smooth_prime; }

/// Ascending, 1 and n included.
std::vector<Int> divisors(Int n);

/// The numbers in [low, high] made of the given primes, ascending.
std::vector<Int> smooth_numbers(Int low, Int high, const std::vector<Int>& primes);

/// For factors that are not negative, whose product may pass 64 bits.
Int multiply_mod(Int a, Int b, Int modulus);

/// g^0, g^1, ... g^(prime - 2) for the least generator g of the multiplicative group.
std::vector<Int> generator_powers(Int prime);

/// The least member of each cycle, fixed points aside, of k -> k * multiplier mod modulus.
std::vector<Int> cycle_leaders(Int multiplier, Int modulus);

}  // namespace fftsmith
