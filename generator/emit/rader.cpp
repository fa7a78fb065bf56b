#include "generator/emit/rader.hpp"

#include "generator/emit/tables.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {

// The coprime factors are split by Good and Thomas, and the prime's part is in Rader's order.
Table rader_slots(const Tile& tile, bool by_time, bool in_scalars) {
  Int prime = 1;
  Int rest = 1;
  std::string key = format("slots {} {}", by_time, in_scalars);
  for (const Digit& digit : tile.digits) {
    (tile.is_of_prime(digit) ? prime : rest) *= digit.radix;
    key += format(" {}:{}:{}", digit.sequence, digit.radix, digit.stride);
  }
  ++prime;
  const Slots outer(tile, 1, by_time, in_scalars);
  const Slots inner(tile, tile.prime_sequence, true, in_scalars);
  return index_table(key, prime * rest, 2 * tile.size, [=] {
    std::vector<Int> ranks(as_size(prime), prime - 1);
    const std::vector<Int> powers = generator_powers(prime);
    for (Int m = 0; m < prime - 1; ++m)
      ranks[as_size(powers[as_size(m)])] = by_time ? m : (prime - 1 - m) % (prime - 1);

    std::vector<Int> slots(as_size(prime * rest));
    for (Int i = 0; i < prime * rest; ++i) {
      const Int index = by_time ? (i % rest * prime + i % prime * rest) % (prime * rest) : i;
      slots[as_size(index)] = outer(i % rest) + inner(ranks[as_size(i % prime)]);
    }
    return slots;
  });
}

std::string rader_slot(Draft& draft, const Tile& tile) {
  const std::string slot = Slots(tile, tile.prime_sequence, true).text("m");
  return draft.define("int", "rader_slot", "uint m", {format("return {};", slot)}) + "(m)";
}

// That of w^(g^-m), or of w^(g^m) for the transposed convolution.
Table rader_spectrum(const Problem& problem, Int prime) {
  const bool is_transposed = !loaded(problem).is_in;
  const Int size = prime - 1;
  const auto prepare = [=] {
    return [=, powers = generator_powers(prime)](Int m) {
      return powers[as_size(is_transposed ? m : (size - m) % size)];
    };
  };
  return spectrum_table(format("rader spectrum {} {}", prime, is_transposed), 1, size, Parity::none,
                        prime, problem.precision, prepare);
}

// Element 0 gains the sum of the others, and joins each of them by way of frequency 0.
Statements rader_product(Draft& draft, const Tile& tile, const std::string& product) {
  const Digit top = tile.digits_of(tile.prime_sequence).front();
  return {"const complex_t sum = v[0];", product,
          format("if (k == 0) {{\n  v[0] = {0}(v[0], {1}({2}));\n  {2} = {0}({2}, sum);\n}}",
                 draft.use_for_lanes("cadd"), draft.use_for_lanes("conjugate"),
                 format("tile[slot + {}]", top.radix * top.stride))};
}

}  // namespace fftsmith
