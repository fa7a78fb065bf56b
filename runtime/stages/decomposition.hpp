#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "fftsmith/operands.hpp"
#include "runtime/stages/boxes.hpp"
#include "runtime/stages/split.hpp"

namespace fftsmith::stages {

/// The whole of an array before or after a stage.
struct Form {
  Shape shape{};
  Scalar type = Scalar::float32;
  bool is_complex = false;
  std::size_t element_bytes = 0;

  bool operator==(const Form&) const = default;
};

/// Transforms some dimensions, and so can be cut along all the others.
struct Stage {
  Dims dims{};
  Form input{};
  Form output{};
  bool is_first = false;
  bool is_last = false;
  /// Its results still need Split::twiddle().
  bool twiddles = false;
};

/// A transform, without a filter or frames, as stages. Dimension 0 is the batch, and an axis that
/// is split is two dimensions. Complex-to-real is the mirror image of real-to-complex.
class Decomposition {
 public:
  /// Arrays between stages have the type `between`, or else the precision's.
  explicit Decomposition(const Transform& whole, std::optional<Scalar> between = {});

  /// Makes the longest axis the columns and rows of a matrix, as square as can be. It must be a
  /// plain Fourier axis of a composite length; returns whether it is.
  bool split_longest_axis();

  /// The transformed dimensions: first a halved one, then from the fastest to the slowest.
  [[nodiscard]] Dims order() const;
  /// The ways to cut some of order() into `count` groups, those with large first groups first.
  [[nodiscard]] std::vector<std::vector<Dims>> groupings(const Dims& dims, std::size_t count) const;
  /// In the order in which they run, which if is_mirrored() is the reverse of the groups'.
  [[nodiscard]] std::vector<Stage> stages(std::vector<Dims> groups) const;

  /// A stage's transform of a box of this shape, out of place. Its batch and axes are `dims`, which
  /// are all the dimensions in any order that starts with a looped one.
  [[nodiscard]] Transform part(const Stage& stage, const Shape& shape, const Dims& dims,
                               const Strides& input, const Strides& output) const;

  /// Of the caller's arrays.
  [[nodiscard]] Strides input_strides() const { return each(&Dimension::input, &End::stride); }
  [[nodiscard]] Strides output_strides() const { return each(&Dimension::output, &End::stride); }

  [[nodiscard]] const Transform& whole() const { return whole_; }
  [[nodiscard]] bool is_mirrored() const { return whole_.kind == Kind::complex_to_real; }
  [[nodiscard]] std::optional<std::size_t> halved() const;
  /// The dimension that the columns run along, or 0 without a split. The rows' is the next.
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::optional<Split> split() const;

 private:
  /// What the input or the output has along a dimension.
  struct End {
    std::size_t length;
    std::size_t modes;
    std::ptrdiff_t stride;
    bool is_shifted = false;
  };
  struct Dimension {
    std::size_t length;
    End input;
    End output;
    Kind kind = Kind::complex;
    std::vector<double> window{};
  };

  template <class Value>
  [[nodiscard]] std::vector<Value> each(End Dimension::*end, Value End::*field) const {
    std::vector<Value> values;
    values.reserve(dimensions_.size());
    for (const Dimension& dimension : dimensions_) values.push_back(dimension.*end.*field);
    return values;
  }
  [[nodiscard]] bool can_split(std::size_t dim) const;

  Transform whole_;
  Operands sides_;
  Operand between_;
  std::vector<Dimension> dimensions_;
  /// In the order of the transform's.
  Dims axes_;
  std::size_t columns_ = 0;
};

inline bool contains(const Dims& dims, std::size_t dim) {
  return std::ranges::find(dims, dim) != dims.end();
}

}  // namespace fftsmith::stages
