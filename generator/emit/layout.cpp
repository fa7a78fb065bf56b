#include "generator/emit/layout.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace fftsmith {
namespace {

Order digits_except(const Tile& tile, std::size_t excluded) {
  Order order(tile.digits.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return i == excluded || tile.digits[i].extent == 1; });
  return order;
}

}  // namespace

Order memory_order(const Tile& tile, const Port& port, std::size_t excluded) {
  Order order = digits_except(tile, excluded);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return port.side.distance(port.stores ? tile.digits[i].store : tile.digits[i].load);
  });
  return order;
}

Order tile_order(const Tile& tile, const Problem& problem, Int line_distance, bool by_frequency,
                 std::size_t current) {
  std::vector<std::pair<Int, int>> depths{{line_distance, 0}};
  for (const Dim& axis : problem.axes) depths.emplace_back(problem.in.distance(axis.in), 2);
  // A prime's digits lie inside the others of their axis.
  depths.emplace_back(Int{depths.back().first}, 1);

  Order order = digits_except(tile, current);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const Digit& digit = tile.digits[i];
    const bool own = current != no_digit && tile.digits[current].sequence == digit.sequence;
    const bool is_frequency = own ? i < current : by_frequency;
    return std::tuple(depths[digit.sequence], digit.sequence, is_frequency != by_frequency,
                      is_frequency ? digit.frequency : digit.time);
  });
  return order;
}

void assign_strides(Tile& tile, const Order& nesting, const Padding& padding) {
  Int span = 1;
  Int inside_prime = 0;
  for (const std::size_t i : nesting) {
    Digit& digit = tile.digits[i];
    digit.stride = span;
    if (const std::optional<Int> residue = padding.residues[i]) {
      digit.stride += ((*residue - span) % padding.modulus + padding.modulus) % padding.modulus;
    }
    if (tile.is_of_prime(digit) && inside_prime == 0) inside_prime = span;
    span = tile.is_of_prime(digit) && digit.rank == 0 ? digit.stride * digit.extent + inside_prime
                                                      : digit.stride * (digit.extent - 1) + span;
  }
  tile.size = span;
}

}  // namespace fftsmith
