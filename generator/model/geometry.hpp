#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "fftsmith/transform.hpp"
#include "generator/model/array.hpp"

namespace fftsmith {

constexpr std::size_t max_rank = 32;
constexpr Int max_elements = Int{1} << 44;
/// The limit on a stride times its length. It leaves room for the padding of a real transform.
constexpr Int max_reach = 2 * max_elements;

constexpr bool has_half_spectrum(Kind kind) {
  return kind == Kind::real_to_complex || kind == Kind::complex_to_real;
}

/// A transform that has been found valid.
struct Geometry {
  /// The batch, then the shape.
  std::vector<Int> lengths{};
  /// The transformed dimensions, as indices into `lengths`.
  std::vector<std::size_t> axes{};
  Array input{};
  Array output{};
  /// Its batch is 1.
  std::optional<Array> filter{};
  /// Partial results may be kept in the input's elements.
  bool may_overwrite_input = false;

  [[nodiscard]] bool is_axis(std::size_t dim) const { return std::ranges::count(axes, dim) > 0; }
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
/// first, before a half spectrum is halved. The geometry needs only its axes.
Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               Role role, std::vector<Int> lengths);

}  // namespace fftsmith
