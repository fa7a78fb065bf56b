#include "generator/emit/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "generator/plan/footprint.hpp"

namespace fftsmith {
namespace {

using Order = std::vector<std::size_t>;

/// Local memory serves this many bytes at once, if they fall into different banks.
constexpr Int bank_bytes = 128;
constexpr std::size_t no_digit = ~std::size_t{0};

/// Each stride is the least that clears the digits inside it and has its residue, if it has one.
struct Padding {
  Int modulus;
  std::vector<std::optional<Int>> residues;
};

Order digits_except(const Tile& tile, std::size_t excluded) {
  Order order(tile.digits.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return i == excluded || tile.digits[i].extent == 1; });
  return order;
}

Order memory_order(const Tile& tile, const Problem& problem, bool is_in, std::size_t excluded) {
  Order order = digits_except(tile, excluded);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return is_in ? problem.in.distance(tile.digits[i].in)
                 : problem.out.distance(tile.digits[i].out);
  });
  return order;
}

/// For each sequence, its depth in the tile: that of its axis or loop on the `in` side.
std::vector<Int> sequence_depths(const Tile& tile, const Problem& problem, bool lanes) {
  std::vector<Int> depths{lanes ? std::numeric_limits<Int>::max()
                                : 4 * problem.in.distance(tile.digits[0].in)};
  for (const Dim& axis : problem.axes) depths.push_back(4 * problem.in.distance(axis.in) + 2);
  // Rader's digits lie inside the others of their axis.
  depths.push_back(depths.back() - 1);
  return depths;
}

/// Within a sequence, digits come in the order of time; or, `by_frequency`, those up to `current`
/// come first, in the order of frequency.
Order tile_order(const Tile& tile, const std::vector<Int>& depths, std::size_t current,
                 bool by_frequency) {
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
  Int rader_innermost = 0;
  for (const std::size_t i : nesting) {
    Digit& digit = tile.digits[i];
    digit.stride = span;
    if (const std::optional<Int> residue = padding.residues[i]) {
      digit.stride += ((*residue - span) % padding.modulus + padding.modulus) % padding.modulus;
    }
    const bool is_rader = digit.sequence == tile.rader_sequence;
    if (is_rader && rader_innermost == 0) rader_innermost = span;
    span = is_rader && digit.rank == 0 ? digit.stride * digit.extent + rader_innermost
                                       : digit.stride * (digit.extent - 1) + span;
  }
  tile.size = span;
}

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
std::vector<Sweep> sweeps_of(const Tile& tile, const FftKernel& kernel,
                             const std::vector<Int>& depths) {
  const Problem& problem = kernel.problem;
  std::vector<Sweep> sweeps;
  for (const Pass& pass : tile.passes) {
    if (pass.loads || pass.stores) {
      sweeps.push_back(
          {{memory_order(tile, problem, pass.loads != problem.mirrored, pass.digit)}, 1});
    } else {
      sweeps.push_back({{tile_order(tile, depths, pass.digit, false),
                         tile_order(tile, depths, pass.digit, true)},
                        2});
    }
  }
  // Rader's permutations conflict at random, whatever the layout.
  if (tile.rader_sequence) return sweeps;
  if (kernel.choice.stage_in) sweeps.push_back({{memory_order(tile, problem, true, no_digit)}, 1});
  if (kernel.choice.stage_out)
    sweeps.push_back({{memory_order(tile, problem, false, no_digit)}, 1});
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
  assign_strides(tile, nesting, {banks, std::vector<std::optional<Int>>(tile.digits.size())});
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
  Padding best{banks, std::vector<std::optional<Int>>(tile.digits.size())};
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

/// Odd strides spread a butterfly's points over the sets of a cache. Short strides do so anyway.
void pad_for_cache(Tile& tile, const Order& nesting, Int capacity) {
  Padding padding{2, std::vector<std::optional<Int>>(tile.digits.size())};
  assign_strides(tile, nesting, padding);
  for (std::size_t depth = nesting.size();
       depth-- > 1 && tile.digits[nesting[depth]].stride >= 16;) {
    padding.residues[nesting[depth]] = 1;
    assign_strides(tile, nesting, padding);
    if (tile.size > capacity) padding.residues[nesting[depth]].reset();
  }
  assign_strides(tile, nesting, padding);
}

}  // namespace

Tile lay_out(const FftKernel& kernel, const DeviceProfile& profile) {
  const Problem& problem = kernel.problem;
  const Int lanes = lane_count(problem.precision, profile);
  const Int element_bytes = complex_bytes(problem.precision) * lanes;
  const KernelShape shape = shape_of(problem);
  const Footprint used = footprint(shape, kernel.choice, profile);
  const Int tile_bytes = used.local_bytes - shape.callback_local_bytes;
  const Int most_bytes =
      std::min(tile_bytes * 5 / 4, profile.local_bytes - shape.callback_local_bytes);
  const Capacity capacity{(tile_bytes + spare_local_bytes(used, profile)) / element_bytes,
                          most_bytes / element_bytes};

  Tile tile = tile_of(kernel, lanes);
  const std::vector<Int> depths = sequence_depths(tile, problem, lanes > 1);
  const Order nesting = tile_order(tile, depths, no_digit, false);
  const std::vector<Sweep> sweeps = sweeps_of(tile, kernel, depths);
  const Int banks = bank_bytes / complex_bytes(problem.precision);
  if (lanes > 1) {
    pad_for_cache(tile, nesting, capacity.most);
  } else if (tile_bytes > 0) {
    const Tile unplaced = tile;
    Score best = pad_for_banks(tile, nesting, sweeps, banks, capacity);
    const auto try_layout = [&](const auto& lay, const Order& order) {
      Tile other = unplaced;
      if (const Score score = lay(other, order, sweeps, banks, capacity); score < best)
        std::tie(tile, best) = std::pair(std::move(other), score);
    };
    // With an odd radix innermost, every other stride is odd without padding.
    const Order reversed = tile_order(tile, depths, no_digit, true);
    if (!tile.rader_sequence && reversed != nesting) try_layout(pad_for_banks, reversed);
    if (used.is_swizzled) try_layout(swizzle_for_banks, nesting);
  }
  for (std::size_t i = 0; i < tile.passes.size(); ++i) {
    tile.passes[i].order = lanes > 1 ? sweeps[i].orders.front() : sweeps[i].best_order(tile, banks);
  }
  return tile;
}

}  // namespace fftsmith
