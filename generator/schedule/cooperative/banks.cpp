#include "generator/schedule/cooperative/footprint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

#include "generator/emit/layout.hpp"

namespace fftsmith {
namespace {

/// Local memory serves this many bytes at once, if they fall into different banks.
constexpr Int bank_bytes = 128;

/// The cycles that the first work-items take for one access each, in an order.
Int bank_cycles(const Tile& tile, const Order& order, Int banks) {
  constexpr Int accesses_simulated = 12;
  Int cycles = 0;
  Int slot = 0;
  std::vector<Int> counters(order.size());
  for (Int access = 0; access < accesses_simulated; ++access) {
    std::array<Int, bank_bytes / 8> hits{};
    bool wrapped = false;
    for (Int item = 0; item < banks && !wrapped; ++item) {
      ++hits[as_size(tile.swizzle(slot) % banks)];
      std::size_t place = 0;
      for (; place < order.size(); ++place) {
        const Digit& digit = tile.digits[order[place]];
        slot += digit.stride;
        if (++counters[place] < digit.extent) break;
        slot -= digit.stride * std::exchange(counters[place], 0);
      }
      wrapped = place == order.size();
    }
    cycles += std::ranges::max(hits);
  }
  return cycles;
}

/// One trip of the work-items over the tile, in any of some orders.
struct Sweep {
  std::vector<Order> orders;
  /// Reads plus writes.
  Int accesses;

  [[nodiscard]] const Order& best_order(const Tile& tile, Int banks) const {
    if (orders.size() == 1) return orders.front();
    return *std::ranges::min_element(
        orders, {}, [&](const Order& order) { return bank_cycles(tile, order, banks); });
  }
};

/// A sweep for each pass, then those of staging.
std::vector<Sweep> sweeps_of(const Tile& tile, const Problem& problem, Int line_distance) {
  std::vector<Sweep> sweeps;
  for (const Pass& pass : tile.passes) {
    if (pass.loads || pass.stores) {
      sweeps.push_back({{memory_order(tile, {problem, !pass.loads}, pass.digit)}, 1});
    } else {
      sweeps.push_back({{tile_order(tile, problem, line_distance, false, pass.digit),
                         tile_order(tile, problem, line_distance, true, pass.digit)},
                        2});
    }
  }
  // A permutation conflicts at random, whatever the layout.
  if (tile.prime_sequence > 0) return sweeps;
  if (!tile.passes.front().loads) sweeps.push_back({{memory_order(tile, loaded(problem))}, 1});
  if (!tile.passes.back().stores) sweeps.push_back({{memory_order(tile, stored(problem))}, 1});
  return sweeps;
}

/// Elements that the tile may have.
struct Capacity {
  /// Without crowding out other groups or the cache.
  Int spare;
  Int most;
};

/// Whether a layout passes the capacity, and its bank cycles weighted by its size. Less is better.
using Score = std::pair<bool, Int>;

Score score_of(const Tile& tile, const std::vector<Sweep>& sweeps, Int banks, Capacity capacity) {
  Int cycles = 0;
  for (const Sweep& sweep : sweeps)
    cycles += sweep.accesses * bank_cycles(tile, sweep.best_order(tile, banks), banks);
  // Padding has to earn its room, and a swizzle its instructions.
  const Int surcharge = tile.size > capacity.spare ? 10 : tile.swizzle.shifts.empty() ? 8 : 9;
  return {tile.size > capacity.most, cycles * (2 * capacity.most + tile.size) * surcharge};
}

/// For digits whose extents are powers of two. Tries every one or two shifts.
Score swizzle_for_banks(Tile& tile, const Order& nesting, const std::vector<Sweep>& sweeps,
                        Int banks, Capacity capacity) {
  assign_strides(tile, nesting, {tile, banks});
  Score best = score_of(tile, sweeps, banks, capacity);
  Tile trial = tile;
  const int bits = std::countr_zero(as_size(tile.size));
  for (int first = 1; first < bits; ++first) {
    for (int second = first; second < bits; ++second) {
      trial.swizzle = {second == first ? std::vector{first} : std::vector{first, second},
                       banks - 1};
      if (const Score score = score_of(trial, sweeps, banks, capacity); score < best) {
        best = score;
        tile.swizzle = trial.swizzle;
      }
    }
  }
  return best;
}

/// Tries every residue for one digit at a time, outermost first, until nothing improves.
Score pad_for_banks(Tile& tile, const Order& nesting, const std::vector<Sweep>& sweeps, Int banks,
                    Capacity capacity) {
  const auto score = [&](const Padding& padding) {
    assign_strides(tile, nesting, padding);
    return score_of(tile, sweeps, banks, capacity);
  };
  Padding best{tile, banks};
  auto best_score = score(best);
  for (bool improved = true; std::exchange(improved, false);) {
    for (std::size_t depth = nesting.size(); depth-- > 1;) {
      for (Int residue = 0; residue < banks; ++residue) {
        Padding trial = best;
        trial.residues[nesting[depth]] = residue;
        if (const auto trial_score = score(trial); trial_score < best_score) {
          best = trial;
          best_score = trial_score;
          improved = true;
        }
      }
    }
  }
  assign_strides(tile, nesting, best);
  return best_score;
}

}  // namespace

Tile tile_for_banks(const Problem& problem, const KernelChoice& choice, const Footprint& used,
                    const DeviceProfile& profile) {
  const Int element_bytes = complex_bytes(problem.precision);
  const Int reserved = shape_of(problem).reserved_bytes;
  const Int tile_bytes = used.local_bytes - reserved;
  const Capacity capacity{
      (tile_bytes + spare_local_bytes(used, profile)) / element_bytes,
      std::min(tile_bytes * 5 / 4, profile.local_bytes - reserved) / element_bytes};

  Tile tile = tile_of(problem, choice, 1);
  const Int line_distance =
      problem.loops.empty() ? 0 : problem.in.distance(problem.loops.front().in);
  const std::vector<Sweep> sweeps = sweeps_of(tile, problem, line_distance);
  const Int banks = bank_bytes / element_bytes;
  if (tile_bytes > 0) {
    const Tile unplaced = tile;
    const Order nesting = tile_order(tile, problem, line_distance, false);
    Score best = pad_for_banks(tile, nesting, sweeps, banks, capacity);
    const auto try_layout = [&](const auto& lay, const Order& order) {
      Tile other = unplaced;
      if (const Score score = lay(other, order, sweeps, banks, capacity); score < best)
        std::tie(tile, best) = std::pair(std::move(other), score);
    };
    // With an odd radix innermost, every other stride is odd without padding.
    const Order reversed = tile_order(tile, problem, line_distance, true);
    if (tile.prime_sequence == 0 && reversed != nesting) try_layout(pad_for_banks, reversed);
    if (used.is_swizzled) try_layout(swizzle_for_banks, nesting);
  }
  for (std::size_t i = 0; i < tile.passes.size(); ++i)
    tile.passes[i].order = sweeps[i].best_order(tile, banks);
  return tile;
}

}  // namespace fftsmith
