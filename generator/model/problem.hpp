#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/links.hpp"
#include "generator/model/numbers.hpp"
#include "generator/model/places.hpp"

namespace fftsmith {

constexpr Int scalar_bytes(Precision precision) { return precision == Precision::float32 ? 4 : 8; }
constexpr Int complex_bytes(Precision precision) { return 2 * scalar_bytes(precision); }

/// How one step along a dimension moves on one side: through memory directly, or along a
/// position that the side's links see.
struct Pitch {
  Int stride = 0;
  Int position = 0;
  /// Which position: an index in Side::position_strides.
  std::size_t axis = 0;

  bool operator==(const Pitch&) const = default;
  Pitch operator*(Int steps) const { return {stride * steps, position * steps, axis}; }
};

/// How a side holds an axis. That turns into links only in the kernel that transforms the axis, so
/// the others loop over just the elements that there are.
struct Extent {
  /// Its elements, unless they are as many as the transform's. Missing ones load as zeros, and are
  /// not stored.
  Int count = 0;
  /// As Layout::shifted and Layout::modes.
  bool is_centred = false;
  Int modes = 0;
  /// A window, which the Transform owns.
  const std::vector<double>* weights = nullptr;

  bool operator==(const Extent&) const = default;
};

struct Extents {
  Extent in{};
  Extent out{};

  bool operator==(const Extents&) const = default;
};

struct Dim {
  Int length = 1;
  Pitch in{};
  Pitch out{};
  /// A loop's weight in the frequency that earlier kernels have resolved; see Problem::resolved.
  Int frequency = 0;
  /// A loop's stride in the spectrum of the user's filter.
  Int spectrum = 0;
  Extents extent{};
  /// Of an axis: `complex` for a DFT, or the DCT or DST from its loaded side to its stored one.
  Kind kind = Kind::complex;
  /// In the loop over the batch, the points of each member; 0 in any other. That loop's length is
  /// given at each launch, and the one here only guides the choice of kernels.
  Int per_member = 0;
  /// Above 0 in the loops over the slices of a SharedLaunch. Every step nests them in this order,
  /// outside its other loops.
  int slice_rank = 0;

  /// with_axes_linked() has yet to make it a plain DFT.
  [[nodiscard]] bool is_unlinked() const { return extent != Extents{} || kind != Kind::complex; }
  [[nodiscard]] bool is_batch() const { return per_member > 0; }
  /// Its length in a launch of so many members.
  [[nodiscard]] Int length_for(Int members) const {
    return is_batch() ? per_member * members : length;
  }
};

/// In place, both of the user's sides are `input`. `local` lies between the parts of one kernel.
enum class Buffer { input, output, scratch, spectrum, local };

enum class Format { interleaved, planar, real };

/// Memory of another type than the computation's. A stored number s stands for s - bias.
struct Encoding {
  Scalar type;
  double bias = 0;
  /// To the nearest integer. Truncating a computed 4 would give 3 as often as not.
  bool rounds = false;
};

/// One end of a problem: some memory and the links that lead to it.
struct Side {
  Buffer buffer = Buffer::input;
  /// Where the side begins in scratch, for each member that the scratch has room for.
  Int byte_offset = 0;
  /// Memory that is used again holds this many elements for each of `slots` work-groups, if it is
  /// local, or slices of a SharedLaunch.
  Int group_elements = 0;
  Int slots = 1;
  /// Above 1, those local elements are spread over the work-groups of a cluster.
  Int cluster_size = 1;
  /// What a byte of it costs, over one of main memory: less if it stays in the cache.
  double dearness = 1;
  Format format = Format::interleaved;
  std::optional<Encoding> encoding{};
  bool writable = true;
  /// Owned by the Transform.
  const Callback* callback = nullptr;
  /// Set if the callback is told a place, and leaves the memory to us.
  std::shared_ptr<const Places> places{};
  /// The callback has a barrier. Work-items call it unequally often, so its groups must have one.
  bool synchronizes = false;
  /// From memory towards the body.
  std::vector<AxisLink> links{};
  /// The memory stride of each axis along which a link depends on the position.
  std::vector<Int> position_strides{};
  /// The body adds two of its frequencies as it takes them from the tile.
  std::optional<link::Alias> alias{};

  [[nodiscard]] bool has_positions() const { return !position_strides.empty(); }
  [[nodiscard]] Int scalars() const { return format == Format::interleaved ? 2 : 1; }
  /// What its memory holds.
  [[nodiscard]] Scalar type(Precision precision) const;
  [[nodiscard]] Int element_bytes(Precision precision) const;
  /// The step in memory that a pitch makes, were the links not there, and its size.
  [[nodiscard]] Int stride_of(Pitch pitch) const;
  [[nodiscard]] Int distance(Pitch pitch) const;
  [[nodiscard]] bool shares_memory_with(const Side& other) const;
  /// Whether a transform may keep partial results here, at the side's own strides.
  [[nodiscard]] bool holds_intermediates() const;
  /// The same memory without links.
  [[nodiscard]] Side plain() const;
};

/// Bluestein's filter exp(i pi n^2 / length), for -inputs < n < outputs.
struct ChirpFilter {
  Int length;
  Int inputs;
  Int outputs;
};

/// The spectrum of such a filter, with a period of `size`.
struct ChirpSpectrum {
  ChirpFilter filter;
  Int size;
  Precision precision;
  /// Which build of the general kernel computes it.
  bool is_compact;
};

/// The spectrum that a convolution multiplies by. With the axis split into r rows of length n,
/// frequency row + r * k lies (row * n + k) * stride after its line's start.
struct FilterSpectrum {
  /// If unset, it is the user's, in Buffer::spectrum.
  std::optional<ChirpFilter> chirp{};
  Int stride = 1;
  /// The transform's on_spectrum. Every line then has a place of its own in a spectrum that is
  /// not there, and `places` leads to the filter's values, if it has any.
  const Callback* callback = nullptr;
  std::shared_ptr<const Places> places{};
  bool has_values = true;
};

/// What a kernel takes of a compute unit, beside its work-items.
struct Needs {
  Int local_bytes = 0;
  /// Of each work-item.
  Int registers = 0;

  auto operator<=>(const Needs&) const = default;
};

/// A forward DFT over `axes`, in that order, for every point of `loops`.
struct Problem {
  std::vector<Dim> axes{};
  std::vector<Dim> loops{};
  Side in{};
  Side out{};
  Precision precision = Precision::float32;
  /// The first axis has real values on `in`, and on `out` the lower half of their spectrum or, with
  /// a filter, real values again.
  bool real = false;
  /// DCTs and DSTs have the edge weights of the norm `ortho`.
  bool is_orthogonal = false;
  /// It is run from `out` to `in`; see mirror.hpp.
  bool mirrored = false;
  /// The first axis is the last factor of a length `resolved` times as long. Its element n is first
  /// multiplied by exp(-2 pi i k n / (resolved * length)), k being the loops' frequency.
  Int resolved = 1;
  /// In place of the DFT: the conjugate of the circular convolution with this filter.
  std::optional<FilterSpectrum> filter{};
  /// Which of a convolution's transforms this belongs to; see dithered(). 0 is the signal's,
  /// 1 the way back and 2 the filter's.
  int dither = 0;
  /// The members of the batch that must fit one launch, and the scratch. If that is 1, they lie
  /// one after another in scratch, and so the steps serve any number.
  Int members = 1;
  /// Scratch below this many bytes for each member belongs to enclosing problems.
  Int scratch_in_use = 0;
  /// The local memory that an enclosing kernel holds, for its callbacks too.
  Int local_in_use = 0;
  /// In a SharedLaunch: the most that any of its steps needs.
  std::optional<Needs> shared{};

  [[nodiscard]] bool has_half_spectrum() const { return real && !filter; }
  [[nodiscard]] bool has_users_filter() const { return filter && !filter->chirp; }
  /// The elements that a side holds along an axis.
  [[nodiscard]] Int held_in(std::size_t axis) const;
  [[nodiscard]] Int held_out(std::size_t axis) const;
  [[nodiscard]] bool has_unlinked_axes() const;
  [[nodiscard]] Int lines() const;
  [[nodiscard]] Int member_lines() const;
  [[nodiscard]] bool has_batch() const;
  /// Axes, then loops.
  [[nodiscard]] std::vector<Dim> dims() const;
};

std::vector<Int> lengths_of(const std::vector<Dim>& dims);
/// The product of their lengths in a launch of so many members.
Int points_of(const std::vector<Dim>& dims, Int members);

/// Appends a link that depends on the position along an axis, which must not be split yet.
void link_in(Problem& problem, const Link& link, std::size_t axis = 0);
void link_out(Problem& problem, const Link& link, std::size_t axis = 0);

/// Drops loops of length 1, joins those that continue each other, and puts first the loop whose
/// lines are worth handling together because they lie side by side. The batch is first or last.
Problem with_tidy_loops(Problem problem);

/// Whether a kernel that handles whole lines cannot overwrite what another line has yet to read.
bool lines_are_independent(const Problem& problem);

}  // namespace fftsmith
