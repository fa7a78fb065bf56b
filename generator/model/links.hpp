#pragma once

#include <variant>
#include <vector>

#include "generator/model/framing.hpp"
#include "generator/model/roots.hpp"

/// Links stand between memory and a kernel's body. Each maps values by their position along one
/// transformed axis, and serves in a load chain or, transposed, in a store chain.
namespace fftsmith::link {

/// Multiplies by a factor and may conjugate, by the direction of the enqueue.
struct Scale {
  struct Effect {
    Exact factor = 1;
    bool conjugate = false;
    bool operator==(const Effect&) const = default;
  };
  Effect forward{};
  Effect inverse{};
  /// Makes up for the factor's rounding with a second product. Both effects must be the same.
  bool is_fine = false;
};

/// Positions from `length` on load as zero and are not stored.
struct Pad {
  Int length;
};

/// Multiplies position n < count by exp(-i pi n^2 / length).
struct Chirp {
  Int count;
  Int length;
};

/// Multiplies position n < count by exp(-2 pi i (step n + start) / modulus).
struct Rotate {
  Int count;
  Int step;
  Int start;
  Int modulus;
};

/// Memory holds the lower half of the spectrum of `length` reals. The body sees the positions whose
/// residue modulo `period` is at most period / 2, from both halves.
struct Fold {
  Int length;
  Int period;
};

/// Even samples first, then odd samples backwards.
struct EvenOdd {
  Int length;
};

/// Position k is the reals at k and length - k.
struct HalfComplex {
  Int length;
};

/// Position n is the reals at 2 n and length - 1 - 2 n.
struct Pair {
  Int length;
};

/// Continues `length` values to a period, with their mirror image in its upper half. The first lies
/// `offset` half steps from the start, and positions with no value are zeros. Never stores.
struct Extend {
  Int length;
  Int period;
  Int offset;
  bool negates;
};

/// Stores i times position k in 1..length, which is a sine coefficient, at k - 1. Never loads.
struct SineBins {
  Int length;
};

struct Reverse {
  Int length;
};

/// Negates odd positions.
struct Alternate {};

/// Multiplies one position by a factor.
struct Weight {
  Int position;
  Exact factor;
  /// Drops the imaginary part there.
  bool keeps_real = false;
};

/// Lays a filter out for a circular convolution of length `period`: position n is the lag n, or
/// from `outputs` on the lag n - period, and lag 0 is the tap `start`. Never stores.
struct Lags {
  Int period;
  Int inputs;
  Int outputs;
  Int taps;
  Int start;
  /// Taps are counted modulo `inputs`.
  bool wraps;
  bool reversed;
};

/// Stores position row + rows * k at row * length + k. Never loads.
struct Deinterleave {
  Int rows;
  Int length;
};

/// Positions come in blocks of `length`. The first `used` of block b are the elements from
/// b * hop + start on; those outside [0, count) wrap round, or else are zeros and not stored.
struct Blocks {
  Int length;
  Int used;
  Int hop;
  Int start;
  Int count;
  bool wraps;
};

/// Position n <= period is the next link's (n + by) mod period.
struct Shift {
  Int period;
  Int by;
};

/// Multiplies each position by its weight in a window, which the Transform owns.
struct Taper {
  const std::vector<double>* weights;
};

/// Loads `position` as the sum of it and `twin`. To store such a sum takes Side::alias.
struct Alias {
  Int position;
  Int twin;
};

/// Stores a real quantity of the value, times a factor. Never loads.
struct Measure {
  Quantity quantity;
  Exact factor;
};

/// Its position is where a frame begins, and position 0 of its side the place in that frame. Moves
/// back by the lead, and fills in what lies beyond the signal's ends. Never stores.
struct Frames {
  Framing framing;
};

/// Loads a sample as the sum of the frames that share it, which lie `pitch` positions apart. May
/// divide it by the envelope of the weights, which the Transform owns. Never stores.
struct Overlap {
  Framing framing;
  Int pitch;
  bool normalizes;
  const std::vector<double>* weights;
};

}  // namespace fftsmith::link

namespace fftsmith {

using Link =
    std::variant<link::Scale, link::Pad, link::Chirp, link::Rotate, link::Fold, link::EvenOdd,
                 link::HalfComplex, link::Pair, link::Extend, link::SineBins, link::Reverse,
                 link::Alternate, link::Weight, link::Lags, link::Deinterleave, link::Blocks,
                 link::Shift, link::Taper, link::Alias, link::Measure, link::Frames, link::Overlap>;

/// A link, and the index in Side::position_strides of the axis that it works along.
struct AxisLink {
  Link link;
  std::size_t axis = 0;
};

}  // namespace fftsmith
