#pragma once

#include "generator/model/profile.hpp"
#include "generator/plan/workload.hpp"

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

Footprint footprint(const KernelShape& shape, const KernelChoice& choice,
                    const DeviceProfile& profile);
/// The same, given the workload of the choice's factorings.
Footprint footprint(const KernelShape& shape, const KernelChoice& choice, const Workload& work,
                    const DeviceProfile& profile);

/// The most local memory that a kernel may spend on padding and keep as many groups resident.
Int spare_local_bytes(const Footprint& used, const DeviceProfile& profile);

/// The longest complex line that fits one kernel.
Int split_threshold(Precision precision, const DeviceProfile& profile, Int reserved_bytes = 0);

/// Lines that share each element of the tile: the vector width for lanes, else 1.
Int lane_count(Precision precision, const DeviceProfile& profile);

/// Butterflies whose inputs a work-item loads from global memory before it computes any.
Int butterflies_in_flight(Int radix, Int element_bytes);

}  // namespace fftsmith
