#include "generator/kernel/rader.hpp"

#include <algorithm>

#include "generator/kernel/factorings.hpp"

namespace fftsmith {
namespace {

/// Up to this prime, a butterfly is always faster.
constexpr Int largest_quick_prime = 23;

/// The factor that may be convolved, or 0. It must be coprime to the rest, which needs no twiddles.
Int prime_of(const KernelShape& shape) {
  const Int length = shape.lengths.front();
  const Int prime = largest_prime_factor(length);
  const bool is_plain = shape.lengths.size() == 1 && !shape.twiddled && !shape.convolves;
  return is_plain && prime > largest_smooth_prime && length / prime % prime != 0 ? prime : 0;
}

}  // namespace

std::vector<Factoring> rader_factorings(const KernelShape& shape, const Limits& limits) {
  const Int prime = prime_of(shape);
  if (prime <= largest_quick_prime) return {};
  const Int rest = shape.lengths.front() / prime;
  std::vector<Radices> outer =
      rest == 1 ? std::vector<Radices>{{}} : radix_lists(rest, shape.real, limits);
  if (shape.real)
    std::ranges::stable_sort(outer, {}, [](const Radices& list) { return list.size(); });
  outer.resize(std::min<std::size_t>(outer.size(), 3));

  std::vector<Factoring> found;
  for (const Radices& radices : outer) {
    for (const Radices& inner : radix_lists(prime - 1, false, limits))
      found.push_back({radices, prime, inner});
  }
  return found;
}

bool is_rader_factoring(const KernelShape& shape, const Factoring& axis, const Limits& limits) {
  return axis.prime == prime_of(shape) &&
         are_radices_of(shape.lengths.front() / axis.prime, axis.radices, limits) &&
         are_radices_of(axis.prime - 1, axis.rader_radices, limits);
}

}  // namespace fftsmith
