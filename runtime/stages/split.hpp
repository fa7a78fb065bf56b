#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "fftsmith/transform.hpp"
#include "runtime/stages/boxes.hpp"

namespace fftsmith::stages {

/// A box of a split array, as complex values in the host's memory.
struct Tile {
  /// The element at the box's origin.
  std::byte* data;
  Box box;
  Strides strides;
  /// The dimensions that the columns and the rows run along.
  std::size_t columns;
  std::size_t rows;
};

/// What lies between and around the two stages of a length N1 N2. In a matrix of N1 x N2, element
/// (i, j) is sample N2 i + j of the signal, and term i + N1 j of the spectrum.
class Split {
 public:
  Split(std::size_t column_length, std::size_t row_length, Precision precision);

  /// Multiplies by the twiddles.
  void twiddle(const Tile& tile, Direction direction) const;

  /// Of a real signal, only the rows to N1 / 2 are computed. Those of their terms that lie beyond
  /// the half spectrum are the conjugates of the ones that it lacks. `half` is its element 0, and
  /// `strides` are those that the matrix would have in a whole spectrum.
  void fold(const Tile& tile, std::byte* half, const Strides& strides) const;
  void unfold(const Tile& tile, const std::byte* half, const Strides& strides) const;

 private:
  std::size_t column_length_;
  std::size_t length_;
  Precision precision_;
  /// A root is coarse (1 + fine), which adds next to no error to that of `coarse`.
  std::size_t fine_bits_;
  std::vector<std::complex<double>> coarse_;
  std::vector<std::complex<double>> fine_;
};

}  // namespace fftsmith::stages
