#include "generator/plan/factorings.hpp"

#include <algorithm>
#include <cmath>

namespace fftsmith {
namespace {

using Radices = std::vector<Int>;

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
std::vector<Radices> radix_lists(Int length, Int largest_radix) {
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

std::vector<Radices> real_radix_lists(Int length, Int largest_radix, std::size_t most_each) {
  std::vector<Radices> lists;
  const Int limit = std::max(2 * largest_radix, largest_prime_factor(length));
  std::vector<Int> firsts = divisors(length);
  std::erase_if(firsts, [&](Int first) { return first > limit || (first == 1 && length > 1); });
  // A first radix r keeps r / 2 + 1 of r values, so the larger ones save the most.
  for (std::size_t i = firsts.size() - std::min<std::size_t>(firsts.size(), 4); i < firsts.size();
       ++i) {
    std::vector<Radices> rests = radix_lists(length / firsts[i], largest_radix);
    rests.resize(std::min(rests.size(), most_each));
    for (Radices& rest : rests) {
      std::erase(rest, 1);
      rest.insert(rest.begin(), firsts[i]);
      lists.push_back(rest);
    }
  }
  return lists;
}

/// The most complex points that a butterfly should hold at once.
Int largest_radix(Precision precision, const DeviceProfile& profile) {
  if (profile.schedule == Schedule::lanes) return 16;
  return std::clamp<Int>(profile.item_registers * 2 / complex_bytes(precision), 8, 32);
}

}  // namespace

Int largest_butterfly_prime(Precision precision, const DeviceProfile& profile) {
  if (profile.schedule == Schedule::lanes) return 31;
  return std::max(profile.item_registers * 2 / complex_bytes(precision), largest_smooth_prime);
}

std::vector<Factoring> factorings(Int length, bool real, bool may_use_rader, Precision precision,
                                  const DeviceProfile& profile) {
  const Int limit = largest_radix(precision, profile);
  const auto is_direct = [&](Int n) {
    return largest_prime_factor(n) <= largest_butterfly_prime(precision, profile);
  };
  const auto lists_for = [&](Int n) {
    return real ? real_radix_lists(n, limit, 3) : radix_lists(n, limit);
  };

  std::vector<Factoring> found;
  if (is_direct(length)) {
    for (const Radices& radices : lists_for(length)) found.push_back({.radices = radices});
  }
  const Int prime = largest_prime_factor(length);
  const Int rest = length / prime;
  if (may_use_rader && prime > 23 && rest % prime != 0 && is_direct(rest) && is_direct(prime - 1)) {
    std::vector<Radices> outer = rest == 1 ? std::vector<Radices>{{}} : lists_for(rest);
    if (real) std::ranges::stable_sort(outer, {}, [](const Radices& list) { return list.size(); });
    outer.resize(std::min<std::size_t>(outer.size(), 3));
    for (const Radices& radices : outer) {
      for (const Radices& inner : radix_lists(prime - 1, limit))
        found.push_back({radices, prime, inner});
    }
  }
  return found;
}

}  // namespace fftsmith
