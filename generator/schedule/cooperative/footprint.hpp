#pragma once

#include <optional>

#include "generator/emit/tile.hpp"
#include "generator/kernel/workload.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {

/// What a kernel takes of a compute unit.
struct Footprint {
  /// With the least padding that the planner sets aside.
  Int local_bytes = 0;
  /// Padding would cost a resident group, and the tile's extents allow a swizzle instead.
  bool is_swizzled = false;
  /// 32-bit registers of a work-item.
  Int registers = 0;
  /// What the compiler should be held to; 0 leaves it free.
  Int register_limit = 0;
  /// Work-groups that a compute unit holds at once; 0 if the kernel does not fit.
  Int resident_groups = 0;
  /// The same should the compiler be thrifty with registers, and what those groups then take of the
  /// unit's local memory together.
  Int most_resident_groups = 0;
  Int unit_local_bytes = 0;
};

Footprint footprint(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                    const DeviceProfile& profile);

/// The most local memory that a kernel may spend on padding and keep as many groups resident.
Int spare_local_bytes(const Footprint& used, const DeviceProfile& profile);

/// The complex values that a work-item loads from memory.
Int loaded_values(const KernelShape& shape, const KernelChoice& choice, const Workload& work);

/// The elements in a row that neighbouring work-items touch on an unstaged side, where the radices
/// cut its runs short.
std::optional<Int> direct_run(const KernelShape& shape, const std::vector<Factoring>& axes,
                              bool is_in);

/// Butterflies whose inputs a work-item loads from global memory before it computes any.
Int butterflies_in_flight(Int radix, Int element_bytes);

/// The kernel's tile, with the strides and orders that cause the fewest bank conflicts.
Tile tile_for_banks(const Problem& problem, const KernelChoice& choice, const Footprint& used,
                    const DeviceProfile& profile);

}  // namespace fftsmith
