#pragma once

#include "generator/model/problem.hpp"

namespace fftsmith {

constexpr Int scratch_alignment = 128;

/// A problem as two that meet in an intermediate array.
struct Division {
  Problem first;
  Problem rest;
};

/// Where the intermediate array lies.
enum class Intermediate { at_in, at_out, in_scratch, on_chip };

/// `first` transforms the leading `count` axes and `rest` the others.
/// `format` is that of an intermediate in scratch or on chip. One on chip has room for all later
/// axes to be transformed in place, and its `group_elements` are those of one point of the loops.
/// Its rows begin on multiples of `lanes`.
Division divide_axes(const Problem& problem, std::size_t count, Intermediate where,
                     Format format = Format::interleaved, Int lanes = 1);

/// Like divide_axes, but the axis at `index` is shared: `first` ends with its leading `factor` and
/// `rest` begins with the cofactor. `rest` reorders the axis, so they cannot meet at `out`.
Division divide_within_axis(const Problem& problem, std::size_t index, Int factor,
                            Intermediate where, Int lanes = 1);

/// A single axis as the columns of length `factor`, and then the rows.
std::vector<Problem> split_parts(Problem problem, Int factor, Intermediate where, Int lanes = 1);

/// A convolution as such columns, rows that convolve where they stand, and the columns' way back.
/// Here they may meet at `out`, but not at `in`.
std::vector<Problem> convolution_parts(const Problem& problem, Int factor, Intermediate where,
                                       Int lanes = 1);

/// Whether every dimension has the same pitch on both sides, with elements of one size.
bool has_one_layout(const Problem& problem);

/// The problem with its results left at the pitches of `in`.
Problem without_reordering(Problem problem);

/// In place, whether a kernel that takes all axes at once is kept from the input of other lines by
/// its strides alone. That fails where extents make each side reach beyond the other.
bool sides_nest(const Problem& problem);

/// The cheapest place to meet for divide_axes, with complex values or reals, and for
/// divide_within_axis.
Intermediate intermediate_between_axes(const Problem& problem, std::size_t count);
Intermediate intermediate_for_reals(const Problem& problem, std::size_t count);
Intermediate intermediate_within_axis(const Problem& problem);

}  // namespace fftsmith
