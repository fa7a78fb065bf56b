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
  // Operations for each point of a pass, by the level of cache that holds a vector of lines.
  double first_level = given("first_level", 2);
  double second_level = given("second_level", 3);
  double third_level = given("third_level", 6);
  // Operations for each butterfly, each point beyond the registers, and each staged element.
  double butterfly = given("butterfly", 8);
  double spill = given("spill", 2);
  double vector_move = given("vector_move", 12);
  double scalar_move = given("scalar_move", 80);
  double evicted_tile = given("evicted_tile", 4);
  // The bytes that each run of neighbours costs beside its own.
  double aligned_gap = given("aligned_gap", 96);
  double unaligned_gap = given("unaligned_gap", 192);
};

constexpr Int first_level_bytes = 32 * kibibyte;
constexpr Int second_level_bytes = 256 * kibibyte;
/// In sixteen vector registers.
constexpr Int points_in_registers = 8;

double vector_operations(const Costs& cost, const Workload& work, Int vector_tile_bytes) {
  const double touch = vector_tile_bytes > second_level_bytes  ? cost.third_level
                       : vector_tile_bytes > first_level_bytes ? cost.second_level
                                                               : cost.first_level;
  double operations = 0;
  for (const PassWork& pass : work.passes) {
    const double points = as_real(pass.points);
    const double spills = std::max(points - points_in_registers, 0.0) * std::log2(points);
    operations += as_real(pass.butterflies) *
                  (pass.operations + touch * points + cost.spill * spills + cost.butterfly);
  }
  return operations;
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
      const Access& access = shape.side(is_in);
      const bool by_vectors = access.uniform && access.pattern != Access::Pattern::scattered;
      staging += by_vectors ? cost.vector_move : cost.scalar_move;
      const Traffic side = traffic_of(shape, choice.lines, is_in);
      bytes += side.bytes *
               (1 + (access.aligned ? cost.aligned_gap : cost.unaligned_gap) / side.run_bytes);
    }
    const double operations =
        vector_operations(cost, work, line_bytes * lanes) + staging * as_real(work.elements);
    return cost.group_cycles + bytes / profile.bytes_per_cycle +
           as_real(choice.lines / lanes) * operations / cost.vector_operations_per_cycle;
  };
}

}  // namespace fftsmith
