#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/array.hpp"
#include "generator/model/framing.hpp"
#include "generator/model/kinds.hpp"

namespace fftsmith {

constexpr std::size_t max_rank = 32;
constexpr Int max_elements = Int{1} << 44;
/// The limit on a stride times its length. It leaves room for the padding of a real transform.
constexpr Int max_reach = 2 * max_elements;

/// A transform that has been found valid.
struct Geometry {
  /// The batch, then the shape. For an STFT, the frames and their length stand in its last place.
  std::vector<Int> lengths{};
  /// The transformed dimensions, as indices into `lengths`.
  std::vector<std::size_t> axes{};
  /// Of each of those: `complex`, or a DCT or DST.
  std::vector<Kind> kinds{};
  /// The dimension along which a real signal's spectrum is halved; 0 if there is none.
  std::size_t halved = 0;
  /// The signal then has a length of 1 in the place of the frames.
  std::optional<Framing> framing{};
  Array input{};
  Array output{};
  /// Its batch is 1.
  std::optional<Array> filter{};
  /// Partial results may be kept in the input's elements.
  bool may_overwrite_input = false;
  /// A callback is told coordinates, so kernels must keep each dimension apart from the batch.
  bool has_places = false;

  [[nodiscard]] bool is_axis(std::size_t dim) const { return std::ranges::count(axes, dim) > 0; }
  [[nodiscard]] std::size_t place_of(std::size_t axis) const {
    return as_size(std::ranges::find(axes, axis) - axes.begin());
  }
  [[nodiscard]] Kind kind_of(std::size_t dim) const {
    return is_axis(dim) ? kinds[place_of(dim)] : Kind::complex;
  }
  /// Whether the inverse needs other kernels than the forward transform.
  [[nodiscard]] bool has_own_inverse() const {
    return std::ranges::any_of(kinds, [](Kind kind) { return inverse_of(kind) != kind; });
  }
  /// Whether one of its two sides is the signal of an STFT.
  [[nodiscard]] bool is_framed(const Array& side) const {
    return framing && &side == (framing->is_inverse ? &output : &input);
  }
  /// One of a side's lists for each dimension, as users know it: without the batch.
  template <class Number>
  [[nodiscard]] std::vector<Number> for_users(const Array& side,
                                              std::vector<Int> Array::*list) const {
    std::vector<Number> numbers((side.*list).begin() + 1, (side.*list).end());
    if (is_framed(side)) numbers.erase(numbers.end() - 2);
    return numbers;
  }
  [[nodiscard]] Int batch() const { return lengths.front(); }
  [[nodiscard]] Geometry with_batch(Int batch) const {
    Geometry other = *this;
    other.lengths.front() = batch;
    other.input = input.with_batch(batch);
    other.output = output.with_batch(batch);
    return other;
  }
  bool operator==(const Geometry&) const = default;
};

inline bool is_convolution(const Transform& transform) {
  return transform.filter || transform.on_spectrum;
}

/// Throws an Error that says what is wrong with an invalid transform.
Geometry validate(const Transform& transform);

/// The directions that a transform has, forward first, or just the one that is asked for.
std::vector<Direction> directions_of(const Transform& transform,
                                     const std::optional<Direction>& only = {});

/// The length of a convolution's result along an axis.
Int convolved_length(ConvolutionMode mode, Int signal, Int taps);

enum class Role { input, output, filter };

/// The batch, then the shape. Throws if they pass a limit; `name` is the shape's in the message.
std::vector<Int> checked_lengths(std::size_t batch, const std::vector<std::size_t>& shape,
                                 const char* name);

/// Checks a layout and fills in its defaults. `lengths` are those of the whole side, the batch
/// first, before a half spectrum is halved. The geometry needs only its axes and their kinds.
Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               Role role, std::vector<Int> lengths);

}  // namespace fftsmith
