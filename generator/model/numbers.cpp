#include "generator/model/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

namespace fftsmith {

Int product(const std::vector<Int>& values) {
  return std::accumulate(values.begin(), values.end(), Int{1}, std::multiplies<>());
}

std::vector<Int> prime_factors(Int n) {
  std::vector<Int> factors;
  for (Int p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
    for (; n % p == 0; n /= p) factors.push_back(p);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

Int largest_prime_factor(Int n) { return n == 1 ? 1 : prime_factors(n).back(); }

std::vector<Int> divisors(Int n) {
  std::vector<Int> found{1};
  std::size_t first_new = 0;
  Int previous = 0;
  for (const Int p : prime_factors(n)) {
    // A repeated prime multiplies only the divisors that its last power added.
    const std::size_t begin = p == previous ? first_new : 0;
    first_new = found.size();
    for (std::size_t i = begin; i < first_new; ++i) found.push_back(found[i] * p);
    previous = p;
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Int> smooth_numbers(Int low, Int high, const std::vector<Int>& primes) {
  std::vector<Int> found{1};
  for (const Int p : primes) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] <= high / p) found.push_back(found[i] * p);
    }
  }
  std::erase_if(found, [&](Int n) { return n < low || n > high; });
  std::ranges::sort(found);
  return found;
}

Int multiply_mod(Int a, Int b, Int modulus) {
  const auto wide = static_cast<std::uint64_t>(modulus);
  auto left = static_cast<std::uint64_t>(a < modulus ? a : a % modulus);
  auto right = static_cast<std::uint64_t>(b);
  // Long multiplication, with digits as large as leave a product within 64 bits.
  const auto digit_bits = static_cast<unsigned>(std::countl_zero(wide));
  std::uint64_t sum = 0;
  for (;; left = (left << digit_bits) % wide) {
    sum += left * (right & ((std::uint64_t{1} << digit_bits) - 1)) % wide;
    if (sum >= wide) sum -= wide;
    right >>= digit_bits;
    if (right == 0) return static_cast<Int>(sum);
  }
}

std::vector<Int> generator_powers(Int prime) {
  for (Int g = 2;; ++g) {
    std::vector<Int> powers{1};
    for (Int power = g % prime; power != 1; power = power * g % prime) powers.push_back(power);
    if (std::ssize(powers) == prime - 1) return powers;
  }
}

std::vector<Int> cycle_leaders(Int multiplier, Int modulus) {
  std::vector<Int> leaders;
  std::vector<bool> seen(as_size(modulus));
  for (Int first = 1; first < modulus; ++first) {
    Int length = 0;
    for (Int k = first; !seen[as_size(k)]; k = multiply_mod(k, multiplier, modulus)) {
      seen[as_size(k)] = true;
      ++length;
    }
    if (length > 1) leaders.push_back(first);
  }
  return leaders;
}

}  // namespace fftsmith
