#pragma once

// What the callbacks on_load, on_store and on_spectrum are told and given.

#include <optional>
#include <string>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/exact.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

/// One that a callback has after its value and place, and that an enqueue gives by name.
struct CallbackParameter {
  std::string name;
  /// None for a buffer.
  std::optional<Scalar> type;
};

/// Reads them from its source. Throws if it cannot.
std::vector<CallbackParameter> parameters_of(const Callback& callback);
/// Those of all three. A name stands for one argument, so it throws if their types differ.
std::vector<CallbackParameter> parameters_of(const Transform& transform);

/// How a kernel finds an element's coordinates in its offset. Where the offsets in memory would not
/// tell them, as in overlapping frames, kernels are planned with other strides.
struct Places {
  struct Digit {
    /// 0 for the batch, or else 1 more than the index of a coordinate.
    std::size_t dim;
    /// In the plan, and in memory.
    Int stride;
    Int memory_stride;
  };

  /// The largest stride first.
  std::vector<Digit> digits{};
  /// Of each coordinate.
  std::vector<Int> lengths{};
  /// The most coordinates that any of the transform's callbacks has.
  std::size_t rank = 0;
  /// From a stored number to its value; or for a spectrum, what the inverse transform needs.
  Exact scale = 1;

  // Of a spectrum: its transformed dimensions, the last of which is convolved; and for real values,
  // the one along which the callback sees half of it, or else 0.
  std::vector<std::size_t> axes{};
  std::size_t halved = 0;
};

/// Strides that pack these lengths in the order of other strides, with the batch outermost.
std::vector<Int> strides_like(const std::vector<Int>& lengths, const std::vector<Int>& strides);

/// Whether dividing an offset by each stride in turn gives the coordinates.
bool strides_nest(const std::vector<Int>& lengths, const std::vector<Int>& strides);

/// Those of lengths above 1.
std::vector<Places::Digit> digits_of(const std::vector<Int>& lengths,
                                     const std::vector<Int>& strides,
                                     const std::vector<Int>& memory_strides);

}  // namespace fftsmith
