#include "generator/kernel/factorings.hpp"

#include <algorithm>
#include <cmath>

namespace fftsmith {
namespace {

/// Larger butterflies take long to compile, and no device holds them in registers.
constexpr Int largest_valid_radix = 64;

/// Appends each descending list of `count` radices, none above `limit`, whose product is `length`.
void collect(Int length, Int count, Int limit, Radices& start, std::vector<Radices>& found) {
  if (count == 0 || length == 1) {
    if (count == 0 && length == 1) found.push_back(start);
    return;
  }
  for (Int radix = std::min(limit, length); radix > 1; --radix) {
    if (length % radix != 0) continue;
    if (std::pow(as_real(radix), as_real(count)) < as_real(length)) return;
    start.push_back(radix);
    collect(length / radix, count - 1, radix, start, found);
    start.pop_back();
  }
}

/// The evenest lists with the fewest passes, and with one and two more of smaller radices.
std::vector<Radices> complex_lists(Int length, Int largest_radix) {
  if (length == 1) return {{1}};
  const Int limit = std::max(largest_radix, largest_prime_factor(length));
  std::vector<Radices> lists;
  Int counts_used = 0;
  for (Int count = 1; counts_used < 3 && (Int{1} << count) <= length; ++count) {
    std::vector<Radices> found;
    Radices start;
    collect(length, count, limit, start, found);
    // Passes of tiny radices only pay where nothing else exists.
    if (counts_used > 0) std::erase_if(found, [](const Radices& list) { return list.front() < 4; });
    if (found.empty()) continue;
    std::ranges::stable_sort(found, {}, [](const Radices& list) {
      return as_real(list.front()) / as_real(list.back());
    });
    found.resize(std::min<std::size_t>(found.size(), counts_used < 2 ? 2 : 1));
    lists.insert(lists.end(), found.begin(), found.end());
    ++counts_used;
  }
  return lists;
}

std::vector<Radices> real_lists(Int length, Int largest_radix) {
  constexpr std::size_t most_each = 3;
  std::vector<Radices> lists;
  const Int limit = std::max(2 * largest_radix, largest_prime_factor(length));
  std::vector<Int> firsts = divisors(length);
  std::erase_if(firsts, [&](Int first) { return first > limit || (first == 1 && length > 1); });
  // A first radix r keeps r / 2 + 1 of r values, so the larger ones save the most.
  for (std::size_t i = firsts.size() - std::min<std::size_t>(firsts.size(), 4); i < firsts.size();
       ++i) {
    std::vector<Radices> rests = complex_lists(length / firsts[i], largest_radix);
    rests.resize(std::min(rests.size(), most_each));
    for (Radices& rest : rests) {
      std::erase(rest, 1);
      rest.insert(rest.begin(), firsts[i]);
      lists.push_back(rest);
    }
  }
  return lists;
}

}  // namespace

std::vector<Radices> radix_lists(Int length, bool real, const Limits& limits) {
  if (largest_prime_factor(length) > limits.largest_prime) return {};
  return (real ? real_lists : complex_lists)(length, limits.largest_radix);
}

bool are_radices_of(Int length, const Radices& radices, const Limits& limits) {
  for (const Int radix : radices) {
    if (radix < 2 || radix > largest_valid_radix || length % radix != 0 ||
        largest_prime_factor(radix) > limits.largest_prime) {
      return false;
    }
    length /= radix;
  }
  return length == 1;
}

}  // namespace fftsmith
