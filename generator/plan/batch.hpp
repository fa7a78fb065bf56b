#pragma once

#include "generator/model/geometry.hpp"

// Kernels are told at each launch how many members to take, so one plan serves many batches.
namespace fftsmith {

/// The typical batch of those that are neither one member nor many.
constexpr Int few_members = 16;

/// Counts the untransformed axes that lie outermost, and that the batch continues, as more members.
/// Their lengths become 1.
Geometry with_outer_loops_in_batch(Geometry geometry);

/// The batch that kernels are chosen for. It stands for a class: one member, a few, or many.
Int typical_batch(const Geometry& geometry);

/// Whether a side's members interleave with no room between them. Its strides then tell the batch,
/// so no other batch could share its kernels.
bool is_interleaved(const Geometry& geometry);

/// The same arrays as one member, with a loop that takes the place of the batch.
Geometry with_batch_as_loop(Geometry geometry);

/// Whether no member of the batch can overwrite the input of another.
bool members_are_independent(const Transform& transform, const Geometry& geometry);

/// Whether the steps for one member serve any number of them, in pieces of any size. The members
/// must be independent, and must not interleave.
bool is_open_ended(const Transform& transform, const Geometry& geometry);

}  // namespace fftsmith
