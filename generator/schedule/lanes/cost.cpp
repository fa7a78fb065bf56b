#include <algorithm>
#include <cmath>

#include "generator/schedule/lanes/lanes.hpp"

namespace fftsmith {
namespace {

/// The usual values follow timings on AVX2 cores.
struct Costs {
  /// Valid only while the others are initialised.
  const Coefficients& given;

  double vector_operations_per_cycle = given("vector_operations_per_cycle", 2);
  double group_cycles = given("group_cycles", 200);
  // In a shared launch, the counters pass from core to core.
  double ticket = given("ticket", 600);
  // Operations for each point of a pass, by the level of cache that holds a vector of lines.
  double first_level = given("first_level", 2);
  double second_level = given("second_level", 3);
  double third_level = given("third_level", 6);
  // Operations for each butterfly, each point beyond the registers, and each staged element.
  double butterfly = given("butterfly", 8);
  double spill = given("spill", 2);
  double vector_move = given("vector_move", 12);
  double direct_move = given("direct_move", 4);
  double linked_move = given("linked_move", 8);
  double gathered_move = given("gathered_move", 24);
  double scalar_move = given("scalar_move", 80);
  double evicted_tile = given("evicted_tile", 4);
  // The bytes that each run of neighbours costs beside its own.
  double aligned_gap = given("aligned_gap", 96);
  double unaligned_gap = given("unaligned_gap", 192);
  double direct_gap = given("direct_gap", 16);
  // The price of a byte that stays in the caches between launches, as a share of memory's.
  double cached_byte = given("cached_byte", 0.35);
};

constexpr Int first_level_bytes = 32 * kibibyte;
constexpr Int second_level_bytes = 256 * kibibyte;
constexpr Int third_level_bytes = 16 * kibibyte * kibibyte;
/// That a core keeps the addresses of. Each element of a column may lie in another.
constexpr Int mapped_pages = 2048;

double vector_operations(const Costs& cost, const Workload& work, Int vector_tile_bytes,
                         Int points_in_registers) {
  const double touch = vector_tile_bytes > second_level_bytes  ? cost.third_level
                       : vector_tile_bytes > first_level_bytes ? cost.second_level
                                                               : cost.first_level;
  double operations = 0;
  for (const PassWork& pass : work.passes) {
    const double points = as_real(pass.points);
    const double spills = std::max(points - as_real(points_in_registers), 0.0) * std::log2(points);
    operations += as_real(pass.butterflies) *
                  (pass.operations + touch * points + cost.spill * spills + cost.butterfly);
  }
  return operations;
}

/// Of a side that is met in columns: no vector passes the end of a run. A fused kernel's steps
/// back.
bool is_even(const KernelShape& shape, const Access& access, Int lines, Int lanes) {
  return access.run % lanes == 0 || (shape.is_fused() && lines == lanes && access.run > lanes);
}

/// The butterflies meet the side without staging.
bool is_direct(const KernelShape& shape, bool is_in, Int lines, Int lanes) {
  const Access& access = shape.side(is_in);
  return access.pattern == Access::Pattern::across && access.uniform && lines == lanes &&
         shape.lengths.size() == 1 && is_even(shape, access, lines, lanes) &&
         (is_in || !shape.has_half_spectrum());
}

/// Between one side and the lanes, for each element.
double move_operations(const Costs& cost, const KernelShape& shape, bool is_in, Int lines,
                       Int lanes) {
  const Access& access = shape.side(is_in);
  const double links = access.uniform ? 0 : cost.linked_move;
  if (access.pattern == Access::Pattern::along) return cost.vector_move + 2 * links;
  if (access.pattern == Access::Pattern::scattered) return cost.gathered_move + links;

  if (is_direct(shape, is_in, lines, lanes)) return cost.direct_move;
  const double uneven = is_even(shape, access, lines, lanes)
                            ? 0
                            : std::min(as_real(lanes) / as_real(access.run), 1.0);
  return (1 - uneven) * (cost.vector_move + links) +
         uneven * (access.uniform ? cost.gathered_move : cost.scalar_move);
}

/// As if they all came from memory, in one run.
double bytes_of(const Costs& cost, const KernelShape& shape, bool is_in, Int lines, Int lanes) {
  const Traffic side = traffic_of(shape, std::min(lines, shape.lines), is_in);
  const Access& access = shape.side(is_in);
  const bool is_cached = 2 * traffic_of(shape, shape.lines, is_in).bytes <= third_level_bytes;
  double gap = access.aligned ? cost.aligned_gap : cost.unaligned_gap;
  // What is fetched ahead for a column does not last in a single set of a cache.
  if (!access.shares_cache_set) {
    if (access.aligned && is_direct(shape, is_in, lines, lanes) &&
        shape.lengths.front() <= mapped_pages)
      gap = cost.direct_gap;
    // Caches mind only the lines that a run shares with others.
    if (is_cached) gap = std::max(cache_line_bytes - (access.aligned ? side.run_bytes : 0), 0.0);
  }
  // The rounds of a fused kernel meet a whole array between them.
  if (shape.is_fused() && access.pattern != Access::Pattern::scattered) gap = 0;
  return side.bytes * (1 + gap / side.run_bytes) * (is_cached ? cost.cached_byte : 1);
}

}  // namespace

GroupCycles Lanes::cost_model(const DeviceProfile& profile, const Coefficients& given) const {
  return [this, profile, cost = Costs{given}](const KernelShape& shape, const KernelChoice& choice,
                                              const Workload& work, Int /*groups*/) {
    const Int lanes = limits(shape.precision, profile).lanes;
    const Int line_bytes = work.elements * complex_bytes(shape.precision);
    // Staging fills the whole tile before the first pass reads any of it.
    double staging = line_bytes * choice.lines > first_level_bytes / 2 ? cost.evicted_tile : 0;
    double bytes = 0;
    for (const bool is_in : {true, false}) {
      staging += move_operations(cost, shape, is_in, choice.lines, lanes);
      bytes += bytes_of(cost, shape, is_in, choice.lines, lanes);
    }
    // The widest vectors come with 32 registers, and others with 16.
    const Int points_in_registers = profile.vector_bytes >= widest_vector_bytes ? 16 : 8;
    const double operations =
        vector_operations(cost, work, line_bytes * lanes, points_in_registers) +
        staging * as_real(work.elements);
    return cost.group_cycles + (shape.shared ? cost.ticket : 0) + bytes / profile.bytes_per_cycle +
           as_real(choice.lines / lanes) * operations / cost.vector_operations_per_cycle;
  };
}

}  // namespace fftsmith
