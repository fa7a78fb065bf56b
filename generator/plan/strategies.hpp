#pragma once

#include "generator/model/geometry.hpp"
#include "generator/plan/planner.hpp"

namespace fftsmith {

/// Some of the axes, then the others. A long axis may give a factor to each part.
Attempt by_axes(Planner& planner, const Problem& problem);

/// The same for axes with extents, and for DCTs and DSTs of complex values. Lines of zeros and
/// lines that nobody wants are left out.
Attempt by_extents(Planner& planner, const Problem& problem);

/// One kernel that takes each axis in turn, with the arrays in local memory in between, in this
/// format. `as_dft` gives the problem of a single axis its kind and links.
Attempt fused(Planner& planner, const Problem& problem, Format format,
              const std::function<Problem(Problem)>& as_dft);

/// Whether such a kernel could take whole arrays of the problem from their loads to their stores.
bool may_fuse(const Planner& planner, const Problem& problem);
/// The kernel for any parts of it that meet on chip, with up to so many arrays in a group.
Attempt fuse(const Planner& planner, const Problem& whole, std::vector<Problem> parts,
             Int most_members);

/// The same with one array in a cluster of work-groups.
Attempt fuse_in_cluster(const Planner& planner, const Problem& whole, std::vector<Problem> parts);

/// Where the device has clusters: such a kernel for some axes and then the rest, or for the columns
/// and rows of a single axis.
Attempt in_cluster(Planner& planner, const Problem& problem);

/// Where vectors have lanes: a fused kernel that fills them from one array, with its columns and
/// then its rows. A single axis is split for that.
Attempt fill_lanes(Planner& planner, const Problem& problem);

/// One kernel into scratch and a copy from there, for lines that would overwrite each other.
Attempt kernel_then_copy(Planner& planner, const Problem& problem);

/// One axis of length N1 N2 as columns of length N1, then rows of length N2.
Attempt split(Planner& planner, const Problem& problem);

/// Whether a solution is a single kernel that reads or writes in runs too short for the memory.
bool starves_memory(const Planner& planner, const Solution& solution);

/// The same without scratch: columns and rows stay in place, and the matrix is then transposed.
Attempt split_in_place(Planner& planner, const Problem& problem);

/// One axis with a filter, in one kernel or between two kernels of columns.
Attempt convolve(Planner& planner, const Problem& problem);

/// The next power of two, after up to `count` shorter lengths whose butterflies cost the least.
std::vector<Int> convolution_lengths(Int least, std::size_t count);

/// One axis of any length as a convolution of a smooth length.
Attempt bluestein(Planner& planner, const Problem& problem);

/// Real values and a DCT or DST along every axis, scaled as SciPy's "backward" norm. The problem
/// must not be mirrored.
Attempt trigonometric(Planner& planner, const Problem& problem);

/// An STFT or its inverse, from a problem whose last loop is over the frames, if there are several.
Attempt short_time(Planner& planner, Problem problem, const Framing& framing, bool normalizes);

/// A problem without axes or callbacks, as one kernel. In place, elements that change their size or
/// their place pass through scratch.
Attempt conversion(Planner& planner, const Problem& problem);

/// The user's convolution as circular ones of fast lengths, and the steps that turn its filter
/// into the spectrum that those multiply by. `sides` has the signal's sides and nothing else.
Attempt convolution(Planner& planner, const Problem& sides, const Geometry& geometry,
                    const Filter& filter, const Side& filter_side);

/// The same for a filter that is given as a spectrum, whose lengths are the transform's own.
Attempt spectral_filter(Planner& planner, const Problem& sides, const Geometry& geometry,
                        const Side& filter_side);

/// What `solver` finds for a whole transform, with all its steps in one launch if that is cheaper.
Attempt or_in_one_launch(Planner& planner, const Problem& problem,
                         const std::function<Attempt()>& solver);

/// The same where members outgrow the cache, with planes, rows or strips of columns as the slices.
Attempt in_slices(Planner& planner, const Problem& whole);

/// The promising lengths for the columns of a split, among the divisors of `length`.
std::vector<Int> column_lengths(const Planner& planner, Precision precision, Int length);

}  // namespace fftsmith
